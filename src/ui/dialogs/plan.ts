// The plans as an outline, with each open question under its part.
import type { OutlineRow, PartDetails } from '../../protocol/plans.ts';
import { runCommand } from '../commands.ts';
import { bold, dim, plain, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { openCard } from './card.ts';
import type { Choice, Dialog } from './dialog.ts';
import { type Item, openList } from './list.ts';

const COLS = 100;

const LOOKS: Record<OutlineRow['kind'], (text: string) => Span> = {
  plan: (text) => bold(text, 'accent'),
  fault: (text) => toned(`✗ ${text}`, 'bad'),
  map: bold,
  group: dim,
  part: plain,
  question: (text) => toned(`? ${text}`, 'alert'),
};

export function openPlan(view: View): void {
  const rows = view.host.planOutline();
  const noPlan = `There is no plan yet. Ask an agent to map the work, with ${view.state.keymap.chord('message')}.`;
  const outline: Dialog = openList(view, {
    title: 'Plan',
    cols: COLS,
    filter: 'type to filter; ? for the open questions',
    empty: rows.length > 0 ? 'Nothing matches.' : noPlan,
    items: rows.map((row, index) => itemOf(view, row, String(index), () => view.open(outline))),
  });
}

function itemOf(view: View, { kind, depth, text, part }: OutlineRow, id: string, back: () => void): Item {
  const left = [plain('  '.repeat(depth)), LOOKS[kind](text)];
  if (!part) return { id, left, note: kind === 'fault' ? text : undefined };
  const keys: Choice[] = [['enter', 'details', () => openPart(view, part, back)]];
  if (kind === 'question') return { id, left, note: text, keys, right: [dim(part.id)] };
  return {
    id,
    left,
    note: part.purpose,
    keys,
    right: [bold(part.task ? `task ${part.task}  ` : ''), dim(part.status)],
  };
}

async function openPart(view: View, { id, map, task }: NonNullable<OutlineRow['part']>, back: () => void) {
  const { title, sections } = (await runCommand(view, 'plan', { part: id, map })).value as PartDetails;
  const keys: Choice[] = [['enter', 'back', back]];
  if (task) keys.push(['t', `task ${task}`, () => openCard(view, task)]);
  const items = sections
    .flatMap(({ heading, lines }) => [
      { left: [bold(heading)], note: '' },
      ...lines.map((line) => ({ left: [plain(line)], note: line.trim() })),
    ])
    .map((item, index) => ({ ...item, id: String(index), keys }));
  openList(view, { title, cols: COLS, empty: 'The map says no more.', items });
}
