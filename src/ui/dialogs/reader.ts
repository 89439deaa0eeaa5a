// Shows the whole of a text that was too long for its place.
import { wrapText } from '../../protocol/width.ts';
import { keyNameOf } from '../keymap.ts';
import { Pager } from '../pager.ts';
import { bold, dim, type Hint, hintRows, plain } from '../surface.ts';
import type { View } from '../view.ts';
import { type Choice, isCancel } from './dialog.ts';

const KEYS: Hint[] = [
  ['↑↓', 'scroll'],
  ['Esc', 'back'],
];

interface Reading {
  title: string;
  text: string;
  /** The decision is offered once the end of the text has been shown. */
  decision?: Choice;
  back(): void;
}

export function openReader(view: View, { title, text, decision, back }: Reading): void {
  const pager = new Pager();
  let wrapped = { cols: 0, rows: [''] };
  view.open({
    cols: 100,
    content({ cols, rows }) {
      if (wrapped.cols !== cols) wrapped = { cols, rows: wrapText(text, cols) };
      const keysWith = (isOffered: boolean) => hintRows(isOffered && decision ? [decision, ...KEYS] : KEYS, cols);
      const { shown, place } = pager.show(wrapped.rows, rows - 1 - keysWith(true).length);
      return {
        title: [bold(title)],
        aside: [dim(place)],
        rows: shown.map((row) => ({ left: [plain(row)] })),
        notes: [[], ...keysWith(pager.hasShownEnd)],
      };
    },
    type(typing) {
      const name = keyNameOf(typing);
      const isDecided = name === decision?.[0] && pager.hasShownEnd;
      pager.scroll(name);
      if (isDecided || isCancel(name) || name === 'left') back();
      if (isDecided) view.attempt(decision[2]);
    },
  });
}
