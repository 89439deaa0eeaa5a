import { Pen } from './pen.ts';
import type { Row } from './render.ts';
import { CELL_WORDS, CLUSTER, CODEPOINT, COLOUR, RESET, sgr, TAIL } from './style.ts';

/** Every line that scrolls off passes here, so characters of one style are gathered and become a string together. */
const units = new Uint16Array(1024);
const unitBytes = Buffer.from(units.buffer);

/** A row as text and styles, from and back to the default style. Unless it wraps, it ends its line. */
export function rowAnsi({ grid, length, wraps }: Row): string {
  const { words } = grid;
  const pen = new Pen();
  const parts: string[] = [];
  for (let x = 0; x < length; ) {
    const first = x * CELL_WORDS;
    const [fg, bg] = [words[first + 1], words[first + 2]];
    parts.push(pen.changeTo(grid, x));
    let count = 0;
    for (let at = first; x < length && count < units.length; x++, at += CELL_WORDS) {
      const glyph = words[at]!;
      if ((glyph & (CLUSTER | CODEPOINT)) > 0xffff || words[at + 1] !== fg || words[at + 2] !== bg || words[at + 3])
        break;
      if (glyph !== TAIL) units[count++] = glyph;
    }
    parts.push(x * CELL_WORDS === first ? grid.textAt(x++) : unitBytes.toString('utf16le', 0, 2 * count));
  }
  parts.push(pen.reset());
  const fill = length < grid.cols ? words[(grid.cols - 1) * CELL_WORDS + 2]! & COLOUR : 0;
  if (!wraps) parts.push(fill ? `${sgr(0, fill, 0)}\x1b[K${RESET}\r\n` : '\x1b[K\r\n');
  return parts.join('');
}
