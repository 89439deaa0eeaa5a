import type { Grid } from './grid.ts';
import { BLANK, CELL_WORDS } from './style.ts';
import type { RowRange } from './types.ts';

/** Rows are compared in blocks of this many cells, so that a pane can move while the sidebar beside it stays. */
const BLOCK = 16;
/** Roughly in bytes: painting a block, erasing one, and the scroll itself. */
const COST = { text: 24, blank: 4, scroll: 30 };

/** The rows of a range move up by `count`, or down if it is negative, and leave blank ones behind. */
export interface Scroll extends RowRange {
  count: number;
}

/** The scroll within `rows` that leaves least to paint, if any is worth its bytes. It is an estimate, and may be poor. */
export function findScroll(frame: Grid, shown: Grid, rows: RowRange): Scroll | undefined {
  const height = rows.to - rows.from;
  const [wanted, had] = [hashRows(frame, rows), hashRows(shown, rows)];
  const blank = new Int32Array(wanted[0]!.length);
  const unmoved = wanted.map((row, y) => costOf(row, had[y]!));
  const blanked = wanted.map((row, y) => unmoved[y]! - costOf(row, blank));
  let best: Scroll | undefined;
  let most = COST.scroll;
  for (const step of [1, -1]) {
    // Scrolling down is scrolling up with the rows counted from the bottom.
    const rowAt = (index: number) => (step > 0 ? index : height - 1 - index);
    for (let count = 1; count < height; count++) {
      let first = 0;
      let gain = 0;
      let behind = 0;
      for (let index = 0; index < count; index++) behind += blanked[rowAt(index)]!;
      // The best run of moved rows that ends at each row, with the blank rows that come after it.
      for (let index = 0; index + count < height; index++) {
        const y = rowAt(index);
        const source = rowAt(index + count);
        if (gain < 0) [first, gain] = [index, 0];
        gain += unmoved[y]! - costOf(wanted[y]!, had[source]!);
        behind += blanked[source]! - blanked[y]!;
        if (gain + behind <= most) continue;
        most = gain + behind;
        const [top, bottom] = step > 0 ? [first, source] : [source, rowAt(first)];
        best = { from: rows.from + top, to: rows.from + bottom + 1, count: step * count };
      }
    }
  }
  return best;
}

function costOf(wanted: Int32Array, had: Int32Array): number {
  let cost = 0;
  for (let block = 0; block < wanted.length; block++) {
    if (wanted[block] !== had[block]) cost += wanted[block] ? COST.text : COST.blank;
  }
  return cost;
}

/** A number for each block of each row, which is 0 for a blank one. */
function hashRows({ words, cols }: Grid, { from, to }: RowRange): Int32Array[] {
  const blocks = Math.ceil(cols / BLOCK);
  const all = new Int32Array((to - from) * blocks);
  return Array.from({ length: to - from }, (_, y) => {
    const hashes = all.subarray(y * blocks, (y + 1) * blocks);
    const start = (from + y) * cols * CELL_WORDS;
    for (let block = 0, at = start; block < blocks; block++) {
      let hash = 0;
      for (const end = Math.min(at + BLOCK * CELL_WORDS, start + cols * CELL_WORDS); at < end; at += CELL_WORDS)
        hash = Math.imul(hash + (words[at]! ^ BLANK) + words[at + 1]! + words[at + 2]!, 0x01000193);
      hashes[block] = hash;
    }
    return hashes;
  });
}
