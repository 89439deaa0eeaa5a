import type { Grid } from '../grid.ts';
import {
  BG_FLAGS,
  BLANK,
  CELL_WORDS,
  CLUSTER,
  CODEPOINT,
  COLOUR,
  COLOUR_MODE,
  LINK,
  RGB,
  TAIL,
  UNDERLINE,
  UNDERLINE_SHIFT,
  UNDERLINE_STYLE,
  WIDTH_SHIFT,
} from '../style.ts';
import { HAS_CONTENT, HAS_EXTENDED, LINE_WORDS, type Line } from './core.ts';
import type { Links } from './links.ts';

export const MAX_CLUSTER_LENGTH = 64;

/** Copies one of xterm's lines into row `y` of a grid. */
export function readLine(line: Line, links: Links, grid: Grid, y: number): void {
  const data = line._data;
  const { words, cols } = grid;
  for (let x = 0, cell = y * cols; x < cols; x++, cell++) {
    const from = x * LINE_WORDS;
    const at = cell * CELL_WORDS;
    const content = data[from]! | 0;
    const fg = data[from + 1]! | 0;
    const bg = data[from + 2]! | 0;
    const width = content >> WIDTH_SHIFT;
    const isWide = width === 2 && x + 1 < cols && data[from + LINE_WORDS]! >> WIDTH_SHIFT === 0;
    const glyph = content & HAS_CONTENT && (width === 1 || isWide) ? content : BLANK;
    const ext = bg & HAS_EXTENDED || fg & UNDERLINE ? readExtended(line, x, links, grid, cell) : 0;
    words[at] = glyph & CLUSTER ? glyph & ~CODEPOINT : glyph;
    words[at + 1] = fg && withoutStaleBits(fg);
    words[at + 2] = bg && withoutStaleBits(bg & (COLOUR | BG_FLAGS));
    words[at + 3] = ext;
    if (glyph & CLUSTER) grid.clusters.set(cell, line._combined[x]!.slice(0, MAX_CLUSTER_LENGTH));
    if (glyph >> WIDTH_SHIFT === 2) {
      for (let word = at + 1; word < at + CELL_WORDS; word++) words[word + CELL_WORDS] = words[word]!;
      words[at + CELL_WORDS] = TAIL;
      if (ext & LINK) grid.links.set(cell + 1, grid.links.get(cell)!);
      x++;
      cell++;
    }
  }
}

export function underlineOf(ext: number): number {
  // All bits set is how xterm writes "the default colour" (SGR 59).
  const colour = (ext & COLOUR) === COLOUR ? 0 : withoutStaleBits(ext & COLOUR);
  return colour | (ext & UNDERLINE_STYLE || 1 << UNDERLINE_SHIFT);
}

function readExtended(line: Line, x: number, links: Links, grid: Grid, cell: number): number {
  const extended = line._data[x * LINE_WORDS + 2]! & HAS_EXTENDED ? line._extendedAttrs[x] : undefined;
  const underline = line._data[x * LINE_WORDS + 1]! & UNDERLINE ? underlineOf(extended?._ext ?? 0) : 0;
  const link = extended && links.get(extended._urlId);
  if (!link) return underline;
  grid.links.set(cell, link);
  return underline | LINK;
}

/** xterm leaves the red and green of an earlier true colour beside a palette index. */
function withoutStaleBits(word: number): number {
  return (word & COLOUR_MODE) === RGB ? word : word & ~0xffff00;
}
