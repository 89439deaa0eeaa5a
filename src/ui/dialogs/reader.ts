import { wrapText } from '../../protocol/width.ts';
import { nameOf } from '../keymap.ts';
import { Pager } from '../pager.ts';
import { bold, dim, hintRows, plain } from '../surface.ts';
import type { View } from '../view.ts';
import { isCancel } from './dialog.ts';

export interface Reading {
  title: string;
  text: string;
  /** It is offered once the end of the text has been in sight. */
  decision?: [key: string, does: string, run: () => unknown];
  back(): void;
}

/** The whole of a text that had no room where it was. */
export function openReader(view: View, { title, text, decision, back }: Reading): void {
  const pager = new Pager();
  let wrapped = { cols: 0, rows: [''] };
  view.open({
    cols: 100,
    content({ cols, rows }) {
      if (wrapped.cols !== cols) wrapped = { cols, rows: wrapText(text, cols) };
      const keysWith = (isOffered: boolean) =>
        hintRows(
          [
            [(isOffered && decision?.[0]) || '', decision?.[1] ?? ''],
            ['↑↓', 'scroll'],
            ['Esc', 'back'],
          ],
          cols,
        );
      const { shown, place } = pager.show(wrapped.rows, rows - 1 - keysWith(true).length);
      return {
        title: [bold(title)],
        aside: [dim(place)],
        rows: shown.map((row) => ({ left: [plain(row)] })),
        notes: [[], ...keysWith(pager.hasShownEnd)],
      };
    },
    type(typing) {
      const name = nameOf(typing);
      const isDecided = name === decision?.[0] && pager.hasShownEnd;
      pager.scroll(name);
      if (isDecided || isCancel(name) || name === 'left') back();
      if (isDecided) view.attempt(decision[2]);
    },
  });
}
