// The dialog that shows the lines of one card or of several, with the keys that decide on them.
import type { CardLine } from '../../protocol/card.ts';
import { wrap } from '../../protocol/width.ts';
import { keyNameOf } from '../keymap.ts';
import { Pager } from '../pager.ts';
import { bold, dim, hintRows, plain, type Row, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { type Choice, type Dialog, isCancel } from './dialog.ts';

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

interface Shown {
  title: Span[];
  lines: CardLine[];
  choices(): Choice[];
  /** Goes before the place in the text, at the top right. */
  aside?(): string;
}

export function linesDialog(view: View, { title, lines, choices, aside }: Shown, pager = new Pager()): Dialog {
  let wrapped = { cols: 0, rows: [] as Row[] };
  return {
    cols: 130,
    content({ cols, rows }) {
      // Lines are wrapped and never cut, because the person must be able to read all that they approve or merge.
      if (wrapped.cols !== cols) wrapped = { cols, rows: lines.flatMap((line) => rowsOf(line, cols)) };
      const keys = hintRows([...choices(), ['Esc', 'leave it'], ['↑↓', 'scroll']], cols);
      const { shown, place } = pager.show(wrapped.rows, rows - 1 - keys.length);
      const more = aside?.();
      return { title, aside: [dim(more ? `${more} · ${place}` : place)], rows: shown, notes: [[], ...keys] };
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

export function markNew(dialog: Dialog): Dialog {
  newCards.add(dialog);
  return dialog;
}

/** A card that the person has had no chance to read, and that no key typed ahead may decide on. */
export function isNewCard(dialog: Dialog | undefined): boolean {
  return dialog !== undefined && newCards.has(dialog);
}

function rowsOf({ text, kind, labelWidth }: CardLine, cols: number): Row[] {
  const shown = kind === 'heading' ? text.replace(/^#+ /, '') : text;
  const indent = labelWidth ?? (kind === 'text' ? BULLET.exec(text)?.[0].length : 0);
  return wrap(shown, cols, indent).map((row) => ({ left: [LOOKS[kind](row)] }));
}
