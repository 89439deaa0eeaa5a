// A task's card: its evidence, and the decisions that are open on it.
import { type CardLine, cardLines, type ReviewCard } from '../../protocol/card.ts';
import { describeTokens, sumOf } from '../../protocol/cost.ts';
import { messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { wrap } from '../../protocol/width.ts';
import { runCommand } from '../commands.ts';
import { openDiff } from '../diff/page.ts';
import { keyNameOf } from '../keymap.ts';
import { Pager } from '../pager.ts';
import { bold, dim, hintRows, plain, type Row, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { choicesOn } from './card-choices.ts';
import { type Choice, type Dialog, isCancel } from './dialog.ts';
import { guardMemberDialog, notice } from './notice.ts';

const LOOKS: Record<CardLine['kind'], (text: string) => Span> = {
  heading: bold,
  text: plain,
  faint: dim,
  good: (text) => bold(text, 'good'),
  bad: (text) => bold(text, 'bad'),
  added: (text) => toned(text, 'good'),
  removed: (text) => toned(text, 'bad'),
  hunk: (text) => toned(text, 'accent'),
};

/** A Markdown bullet, with its checkbox. When the line wraps, its further rows begin past the bullet. */
const BULLET = /^- (?:\[.\] )?/;

/** The cards that have just opened, as opposed to those that the person has come back to. */
const newCards = new WeakSet<Dialog>();

export function openCard(view: View, id: string): void {
  const opening = view.attempt(async () => view.open(await loadCard(view, id)));
  // If the card does not open, the held keys go to the focused member, and must not answer its dialog.
  view.host.holdInput(opening.then(() => guardMemberDialog(view)));
}

/** A card that the person has had no chance to read, and that no key typed ahead may decide on. */
export function isNewCard(dialog: Dialog | undefined): boolean {
  return dialog !== undefined && newCards.has(dialog);
}

async function loadCard(view: View, id: string): Promise<Dialog> {
  const dialog = cardDialog(view, (await runCommand(view, 'card', { task: id, brief: true })).value);
  newCards.add(dialog);
  return dialog;
}

/** Does some work and then opens the task's card. Keys typed meanwhile were meant for that card, and are dropped. */
async function openCardAfter(view: View, id: string, doing: string, work: () => Promise<string>): Promise<void> {
  const waiting = notice(view, [bold(`${doing} task ${id}`)], 'Its next card follows…', 'do not wait');
  view.open(waiting);
  try {
    const report = await work();
    const next = await loadCard(view, id);
    if (view.state.dialog === waiting) view.open(next);
    else view.say(report);
  } catch (error) {
    if (view.state.dialog !== waiting) throw error;
    view.open(notice(view, [bold(`Task ${id}`, 'bad')], oneLine(messageOf(error)), 'close'));
  }
}

function cardDialog(view: View, card: ReviewCard, pager = new Pager()): Dialog {
  const { id, waitsFor } = card;
  const lines = cardLines({ ...card, warning: view.state.snapshot.tasks.find((task) => task.id === id)?.warning });
  const hasDiff = card.changed.length + card.comments.length > 0;
  let wrapped = { cols: 0, rows: [] as Row[] };
  // Returns to this card and not to a newer one, so that a decision is still about what the person read.
  const back = (comments = card.comments) => view.open(cardDialog(view, { ...card, comments }, pager));
  const choices = (): Choice[] => [
    ...(hasDiff ? [['v', 'diff', () => view.attemptHoldingInput(() => openDiff(view, id, back))] as Choice] : []),
    ...choicesOn(view, card, {
      back,
      reopen: () => openCard(view, id),
      reopenAfter: (doing, work) => openCardAfter(view, id, doing, work),
    }),
  ];
  return {
    cols: 130,
    content({ cols, rows }) {
      // Lines are wrapped and never cut, because the person must be able to read all that they approve or merge.
      if (wrapped.cols !== cols) wrapped = { cols, rows: lines.flatMap((line) => rowsOf(line, cols)) };
      const keys = hintRows([...choices(), ['Esc', 'leave it'], ['↑↓', 'scroll']], cols);
      const { shown, place } = pager.show(wrapped.rows, rows - 1 - keys.length);
      const { costs, runs } = view.state.snapshot;
      const pipeline = runs.find(({ task }) => task === id)?.id;
      const tokens = describeTokens(sumOf(costs.filter((cost) => cost.task === id || cost.run === pipeline)));
      return {
        title: [bold(waitsFor === 'merge' ? 'Merge card' : 'Task')],
        aside: [dim(`${tokens && `${tokens} · `}${place}`)],
        rows: shown,
        notes: [[], ...keys],
      };
    },
    type(typing) {
      const name = keyNameOf(typing);
      const run = choices().find(([key]) => key === name)?.[2];
      pager.scroll(name);
      if (isCancel(name) || name === 'q') view.close();
      if (run) view.attempt(run);
    },
  };
}

function rowsOf({ text, kind, labelWidth }: CardLine, cols: number): Row[] {
  const shown = kind === 'heading' ? text.replace(/^#+ /, '') : text;
  const indent = labelWidth ?? (kind === 'text' ? BULLET.exec(text)?.[0].length : 0);
  return wrap(shown, cols, indent).map((row) => ({ left: [LOOKS[kind](row)] }));
}
