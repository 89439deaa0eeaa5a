import { BLANK, CELL_WORDS, CLUSTER, CODEPOINT, INVERSE, LINK, TAIL, WIDTH_SHIFT } from './style.ts';
import type { Point, Rect, Size } from './types.ts';

const ORIGIN: Point = { x: 0, y: 0 };

/** A rectangle of cells. A wide character always has both of its halves. */
export class Grid {
  readonly cols: number;
  readonly rows: number;
  readonly words: Int32Array;
  /** By cell index. An entry counts only while its cell has the CLUSTER or LINK bit. */
  readonly clusters = new Map<number, string>();
  readonly links = new Map<number, string>();

  constructor({ cols, rows }: Size) {
    this.cols = cols;
    this.rows = rows;
    this.words = new Int32Array(cols * rows * CELL_WORDS);
    this.clear();
  }

  hasSize({ cols, rows }: Size): boolean {
    return this.cols === cols && this.rows === rows;
  }

  clear(): void {
    const { words } = this;
    words.fill(0);
    words[0] = BLANK;
    for (let filled = CELL_WORDS; filled < words.length; filled *= 2) words.copyWithin(filled, 0, filled);
    this.clusters.clear();
    this.links.clear();
  }

  /** The character in a cell; empty for the right half of a wide one. */
  textAt(cell: number): string {
    const glyph = this.words[cell * CELL_WORDS]!;
    if (glyph & CLUSTER) return this.clusters.get(cell)!;
    return glyph === TAIL ? '' : String.fromCodePoint(glyph & CODEPOINT);
  }

  linkAt(cell: number): string {
    return this.words[cell * CELL_WORDS + 3]! & LINK ? this.links.get(cell)! : '';
  }

  rowText(y: number, from = 0, to = this.cols): string {
    let text = '';
    for (let x = from; x < to; x++) text += this.textAt(y * this.cols + x);
    return text;
  }

  /** Copies `source`, from its point `from`, into `rect`. A wide character cut by an edge becomes a blank. */
  draw(source: Grid, rect: Rect, from = ORIGIN): void {
    const cols = Math.min(rect.cols, this.cols - rect.x, source.cols - from.x);
    const rows = Math.min(rect.rows, this.rows - rect.y, source.rows - from.y);
    if (cols <= 0) return;
    for (let y = 0; y < rows; y++) {
      const start = ((from.y + y) * source.cols + from.x) * CELL_WORDS;
      const target = ((rect.y + y) * this.cols + rect.x) * CELL_WORDS;
      this.words.set(source.words.subarray(start, start + cols * CELL_WORDS), target);
      this.#mendSeam(rect.x, rect.y + y);
      this.#mendSeam(rect.x + cols, rect.y + y);
    }
    for (const table of ['clusters', 'links'] as const) {
      for (const [cell, text] of source[table]) {
        const x = (cell % source.cols) - from.x;
        const y = Math.floor(cell / source.cols) - from.y;
        if (x >= 0 && x < cols && y >= 0 && y < rows) this[table].set((rect.y + y) * this.cols + rect.x + x, text);
      }
    }
  }

  invert(y: number, from: number, to: number): void {
    const row = y * this.cols;
    const isTail = (x: number) => x < this.cols && this.words[(row + x) * CELL_WORDS] === TAIL;
    const end = Math.min(this.cols, isTail(to) ? to + 1 : to);
    for (let x = isTail(from) ? from - 1 : from; x < end; x++) this.words[(row + x) * CELL_WORDS + 1]! ^= INVERSE;
  }

  /** No character may span the line between columns x - 1 and x. */
  #mendSeam(x: number, y: number): void {
    const at = (y * this.cols + x) * CELL_WORDS;
    if (x > 0 && this.words[at - CELL_WORDS]! >> WIDTH_SHIFT === 2) this.words[at - CELL_WORDS] = BLANK;
    if (x < this.cols && this.words[at] === TAIL) this.words[at] = BLANK;
  }
}
