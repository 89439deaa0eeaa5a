import { isOpen } from '../../protocol/assignments.ts';
import type { Need } from '../../protocol/snapshot.ts';
import { addressOf, type Peer } from '../../protocol/stations.ts';
import { plural } from '../../protocol/text.ts';
import type { Rect } from '../../pty/types.ts';
import { goToSlot, runAction } from '../actions.ts';
import { showHowToReach } from '../dialogs/crews.ts';
import { goToNeed, labelledSpans } from '../dialogs/needs.ts';
import { openPipeline } from '../dialogs/pipeline.ts';
import { assignmentState, memberLook, taskStatus } from '../look.ts';
import { focusedMember } from '../store.ts';
import { bold, dim, type Heading, plain, type Row, type Span, toned, widthOf, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

const KEYED_SLOTS = 9;

interface Line {
  row: Row | Heading;
  click?(): void;
}

export function sidebar(view: View, rect: Rect): Surface {
  const { needs, members, stopped, externals, assignments, tasks, conflicts, runs, peers } = view.state.snapshot;
  const slots = slotsToShow([...members, ...stopped].map(({ slot }) => slot).sort((a, b) => a - b));
  // Needs you gets what the members leave, and at least a third. Assignments get what is left after that.
  const needRoom = Math.max(Math.floor(rect.rows / 3), rect.rows - slots.length - 3);
  const isRoomy = needs.length * 2 <= needRoom;
  const needLines = needs
    .slice(0, needRoom)
    .flatMap((need) => needLinesOf(view, need, isRoomy ? rect.cols - 3 : undefined))
    .slice(0, needRoom);
  const room = rect.rows - 1 - (needLines.length && needLines.length + 1);
  const start = windowStart(slots.indexOf(focusedMember(view.state)?.slot ?? 1), slots.length, room);

  const aside = slots.length > room ? [dim(String(members.length))] : undefined;
  const lines: Line[] = [
    { row: { title: [bold('Crew')], aside } },
    ...slots.slice(start, start + room).map((slot) => slotLine(view, slot, rect.cols - 3)),
  ];
  const addSection = (title: Span, section: Line[], click?: () => void) => {
    if (section.length === 0 || lines.length + 2 > rect.rows) return;
    if (lines.length + section.length + 1 < rect.rows) lines.push({ row: { left: [] } });
    lines.push({ row: { title: [title] }, click }, ...section.map((line) => ({ click, ...line })));
  };
  addSection(bold('Needs you', 'alert'), needLines, () => runAction(view, 'needs'));
  const board = assignments
    .filter(isOpen)
    .map((each) => ({ row: { left: [dim(`${each.id} `), plain(each.worker)], right: [assignmentState(each)] } }));
  const live = tasks.filter(({ status }) => ['approved', 'building', 'review'].includes(status)).slice(0, rect.rows);
  const rows = live.map((task) => ({
    row: { left: [dim(`${task.id} `), plain(task.title)], right: [taskStatus(task)] },
  }));
  const warnings =
    conflicts.length > 0 ? [{ row: { left: [bold(`! ${plural(conflicts.length, 'conflict')} ahead`, 'alert')] } }] : [];
  addSection(bold('Board'), [...warnings, ...rows, ...board], () => runAction(view, 'board'));

  const going = runs
    .filter(({ status }) => status !== 'ended')
    .map(({ id, stages, status }) => ({
      row: {
        left: [dim(`${id} `), plain(stages.find(({ state }) => state === 'running')?.persona ?? '')],
        right: [toned(status, status === 'running' ? 'busy' : 'alert')],
      },
      click: () => view.attempt(() => openPipeline(view, id)),
    }));
  addSection(bold('Pipelines'), going, () => runAction(view, 'board'));
  const outside = externals.map((name) => ({ row: { left: [dim(`? ${name}`)] } }));
  addSection(bold('External'), outside, () => view.say('External members run in terminals of their own.', 'alert'));
  const stations = peers.slice(0, rect.rows).flatMap((peer) => peerLines(view, peer));
  addSection(bold('Stations'), stations);

  const drawing = { view: 'sidebar', rows: lines.slice(0, rect.rows).map(({ row }) => row) } as const;
  return { id: 'sidebar', rect, drawing, click: ({ y }) => lines[y]?.click?.() };
}

function peerLines(view: View, peer: Peer): Line[] {
  const address = addressOf(peer);
  if (!peer.isOnline) return [{ row: { left: [dim(address)], right: [dim('offline')] } }];
  const members = peer.members.map((member) => {
    const { glyph, word } = memberLook(member);
    return {
      row: { left: [plain('   '), glyph, plain(` ${member.name}`)], right: [word] },
      click: () => showHowToReach(view, address, member.name),
    };
  });
  return [{ row: { left: [toned(address, 'accent')] } }, ...members];
}

/** With a width, a text that does not fit beside its subject gets a line of its own. */
function needLinesOf(view: View, need: Need, width: number | undefined): Line[] {
  const { member, elsewhere, text, lead: asks = '' } = need;
  const spans = labelledSpans(need);
  // What a task asks for stays beside its number, which leaves the whole line to its title.
  const rest = text.slice(asks.length).trimStart();
  const rows =
    width && widthOf(spans) > width ? [[...spans.slice(0, -1), plain(` ${asks}`)], [plain(`  ${rest}`)]] : [spans];
  return rows.map((left) => ({
    row: { left },
    ...((member || elsewhere) && { click: () => goToNeed(view, need) }),
  }));
}

/** Every member, the gaps between those that have a key, and one free slot. */
function slotsToShow(taken: number[]): number[] {
  const last = Math.max(0, ...taken.filter((slot) => slot <= KEYED_SLOTS));
  const keyed = Array.from({ length: Math.min(last + 1, KEYED_SLOTS) }, (_, index) => index + 1);
  return [...keyed, ...taken.filter((slot) => slot > KEYED_SLOTS)];
}

function slotLine(view: View, slot: number, width: number): Line {
  const { snapshot, keymap, focus } = view.state;
  const member = snapshot.members.find((known) => known.slot === slot);
  const key = keymap.label('slot', slot - 1);
  const label = dim(`${(key && key.length <= 3 ? key : String(slot)).padEnd(2)} `);
  const click = () => goToSlot(view, slot);
  const stopped = snapshot.stopped.find((known) => known.slot === slot);
  if (stopped) return { row: { left: [label, dim(`■ ${stopped.name}`)], right: [dim('stopped')] }, click };
  if (!member) return { row: { left: [label, dim('+ summon')] }, click };
  const { glyph, word } = memberLook(member);
  const isSelected = member.name === focus;
  const left = [label, glyph, plain(' '), { text: member.name, bold: isSelected }];
  // Without room, the state's word goes and the name stays whole: the glyph tells the state too.
  return { row: { left, right: widthOf([...left, word]) < width ? [word] : [], isSelected }, click };
}
