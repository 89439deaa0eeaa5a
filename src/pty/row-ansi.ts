import { Pen } from './pen.ts';
import type { Row } from './render.ts';
import { CELL_WORDS, CLUSTER, CODEPOINT, COLOUR, RESET, sgr, TAIL } from './style.ts';

/** A row as text and styles, from and back to the default style. Unless it wraps, it ends its line. */
export function rowAnsi({ grid, length, wraps }: Row): string {
  const { words } = grid;
  const pen = new Pen();
  const parts: string[] = [];
  for (let x = 0; x < length; ) {
    const first = x * CELL_WORDS;
    parts.push(pen.take(grid, x));
    // Every line that scrolls off passes here, so plain cells of one style are turned into a string together.
    const codes: number[] = [];
    for (let at = first; x < length; x++, at += CELL_WORDS) {
      if (
        words[at]! & CLUSTER ||
        words[at + 3] ||
        words[at + 1] !== words[first + 1] ||
        words[at + 2] !== words[first + 2]
      )
        break;
      if (words[at] !== TAIL) codes.push(words[at]! & CODEPOINT);
    }
    parts.push(x * CELL_WORDS === first ? grid.textAt(x++) : String.fromCodePoint(...codes));
  }
  parts.push(pen.lift());
  const fill = length < grid.cols ? words[(grid.cols - 1) * CELL_WORDS + 2]! & COLOUR : 0;
  if (!wraps) parts.push(fill ? `${sgr(0, fill, 0)}\x1b[K${RESET}\r\n` : '\x1b[K\r\n');
  return parts.join('');
}
