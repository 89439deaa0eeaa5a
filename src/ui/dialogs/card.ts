import { type CardLine, cardLines, type ReviewCard } from '../../protocol/card.ts';
import { describeTokens, sumOf } from '../../protocol/cost.ts';
import { messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { wrap } from '../../protocol/width.ts';
import type { Size, Typing } from '../../pty/types.ts';
import { runCommand } from '../commands.ts';
import { openDiff } from '../diff/page.ts';
import { keyNameOf } from '../keymap.ts';
import { Pager } from '../pager.ts';
import type { Hint } from '../surface.ts';
import { bold, dim, hintRows, plain, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { choicesOn } from './card-choices.ts';
import type { Choice } from './dialog.ts';
import { type Dialog, isCancel, type PanelContent } from './dialog.ts';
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

/** A label or a bullet at the start of a line. The line's further rows are indented past it. */
const HANGING_PREFIX = /^(?:[A-Z][a-z]{1,7} {2,6}|- (?:\[.\] )?)/;

export function openCard(view: View, id: string): void {
  const opening = view.attempt(async () => view.open(await loadCard(view, id)));
  // If the card does not open, the held keys go to the focused member, and must not answer its dialog.
  view.host.holdInput(opening.then(() => guardMemberDialog(view)));
}

/** A card that the person has had no chance to read, and that no key typed ahead may decide on. */
export function isNewCard(dialog: Dialog | undefined): boolean {
  return dialog instanceof CardDialog && dialog.isNew;
}

async function loadCard(view: View, id: string): Promise<CardDialog> {
  return new CardDialog(view, (await runCommand(view, 'card', { task: id, brief: true })).value, true);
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

/** A task with its evidence and its diff, and the decisions that are open on it. */
class CardDialog implements Dialog {
  readonly cols = 130;
  readonly #lines: CardLine[];
  #wrapped: { cols: number; lines: CardLine[] } | undefined;
  readonly #pager = new Pager();

  constructor(
    private readonly view: View,
    private readonly card: ReviewCard,
    readonly isNew: boolean,
  ) {
    this.#lines = cardLines({ ...card, warning: view.state.snapshot.tasks.find(({ id }) => id === card.id)?.warning });
  }

  content({ cols, rows }: Size): PanelContent {
    // Lines are wrapped and never cut, because the person must be able to read all that they approve or merge.
    if (this.#wrapped?.cols !== cols)
      this.#wrapped = { cols, lines: this.#lines.flatMap((line) => rowsOf(line, cols)) };
    const { lines } = this.#wrapped;
    const diff: Hint = [this.#hasDiff ? 'v' : '', 'diff'];
    const keys = hintRows([diff, ...this.#choices, ['Esc', 'leave it'], ['↑↓', 'scroll']], cols);
    const { shown, place } = this.#pager.show(lines, rows - 1 - keys.length);
    const { id, waitsFor } = this.card;
    const { costs, runs } = this.view.state.snapshot;
    const run = runs.find(({ task }) => task === id)?.id;
    const tokens = describeTokens(sumOf(costs.filter((cost) => cost.task === id || cost.run === run)));
    return {
      title: [bold(waitsFor === 'merge' ? 'Merge card' : 'Task')],
      aside: [dim(`${tokens && `${tokens} · `}${place}`)],
      rows: shown.map(({ text, kind }) => ({ left: [LOOKS[kind](text)] })),
      notes: [[], ...keys],
    };
  }

  type(typing: Typing): void {
    const name = keyNameOf(typing);
    const run = this.#choices.find(([key]) => key === name)?.[2];
    this.#pager.scroll(name);
    if (isCancel(name) || name === 'q') this.view.close();
    if (run) this.view.attempt(run);
    if (name === 'v' && this.#hasDiff)
      this.view.attemptHoldingInput(() => openDiff(this.view, this.card.id, (comments) => this.#comeBack(comments)));
  }

  get #hasDiff(): boolean {
    return this.card.changed.length + this.card.comments.length > 0;
  }

  /** Returns to this card and not to a newer one, so that a decision is still about what the person read. */
  #comeBack(comments = this.card.comments): void {
    const card = new CardDialog(this.view, { ...this.card, comments }, false);
    card.#pager.top = this.#pager.top;
    this.view.open(card);
  }

  get #choices(): Choice[] {
    const view = this.view;
    const { id } = this.card;
    return choicesOn(view, this.card, {
      back: () => this.#comeBack(),
      reopen: () => openCard(view, id),
      reopenAfter: (doing, work) => openCardAfter(view, id, doing, work),
    });
  }
}

function rowsOf({ text, kind }: CardLine, cols: number): CardLine[] {
  const shown = kind === 'heading' ? text.replace(/^#+ /, '') : text;
  const indent = kind === 'text' ? (HANGING_PREFIX.exec(text)?.[0].length ?? 0) : 0;
  return wrap(shown, cols, indent).map((row) => ({ text: row, kind }));
}
