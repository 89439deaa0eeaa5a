import type { Rect } from '../../pty/types.ts';
import { goToSlot, runAction } from '../actions.ts';
import { memberLook, needSpans } from '../look.ts';
import { focusedMember } from '../store.ts';
import { bold, dim, type Heading, plain, type Row, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

const KEYED_SLOTS = 9;

interface Line {
  row: Row | Heading;
  click?(): void;
}

export function sidebar(view: View, rect: Rect): Surface {
  const { needs, members } = view.state.snapshot;
  const slots = slotsToShow(members.map(({ slot }) => slot));
  // Needs you gets what the members leave, and at least a third.
  const needRows = Math.min(needs.length, Math.max(Math.floor(rect.rows / 3), rect.rows - slots.length - 3));
  const room = rect.rows - 1 - (needRows && needRows + 1);
  const start = windowStart(slots.indexOf(focusedMember(view.state)?.slot ?? 1), slots.length, room);
  const shown = slots.slice(start, start + room);

  const aside = slots.length > room ? [dim(String(members.length))] : undefined;
  const lines: Line[] = [{ row: { title: [bold('Crew')], aside } }, ...shown.map((slot) => slotLine(view, slot))];
  if (needRows > 0) {
    const openNeeds = () => runAction(view, 'needs');
    if (shown.length < room) lines.push({ row: { left: [] } });
    lines.push({ row: { title: [bold('Needs you', 'alert')] }, click: openNeeds });
    for (const need of needs.slice(0, needRows)) {
      const { member, kind } = need;
      lines.push({
        row: { left: needSpans(need) },
        click: member && kind !== 'request' ? () => view.goTo(member) : openNeeds,
      });
    }
  }
  const drawing = { view: 'sidebar', rows: lines.map(({ row }) => row) } as const;
  return { id: 'sidebar', rect, drawing, click: ({ y }) => lines[y]?.click?.() };
}

/** Every member, the gaps between those that have a key, and one free slot. */
function slotsToShow(taken: number[]): number[] {
  const last = Math.max(0, ...taken.filter((slot) => slot <= KEYED_SLOTS));
  const keyed = Array.from({ length: Math.min(last + 1, KEYED_SLOTS) }, (_, index) => index + 1);
  return [...keyed, ...taken.filter((slot) => slot > KEYED_SLOTS)];
}

function slotLine(view: View, slot: number): Line {
  const { snapshot, keymap, focus } = view.state;
  const member = snapshot.members.find((known) => known.slot === slot);
  const key = keymap.label('slot', slot - 1);
  const label = dim(`${(key && key.length <= 3 ? key : String(slot)).padEnd(2)} `);
  const click = () => goToSlot(view, slot);
  if (!member) return { row: { left: [label, dim('+ summon')] }, click };
  const { glyph, word } = memberLook(member);
  const isSelected = member.name === focus;
  return {
    row: { left: [label, glyph, plain(' '), { text: member.name, bold: isSelected }], right: [word], isSelected },
    click,
  };
}
