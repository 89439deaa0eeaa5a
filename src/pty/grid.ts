import { BLANK, CELL_WORDS, CLUSTER, CODEPOINT, INVERSE, LINK, TAIL, WIDTH_SHIFT } from './style.ts';
import type { Point, Rect, RowRange, Size } from './types.ts';

const ORIGIN: Point = { x: 0, y: 0 };
const ALL_ROWS: RowRange = { from: 0, to: 2 ** 16 };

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

  clear({ from, to } = ALL_ROWS): void {
    const words = this.words.subarray(from * this.cols * CELL_WORDS, to * this.cols * CELL_WORDS);
    words.fill(0, 0, CELL_WORDS).fill(BLANK, 0, 1);
    for (let filled = CELL_WORDS; filled < words.length; filled *= 2) words.copyWithin(filled, 0, filled);
    if (words.length === this.words.length) this.clearTables();
  }

  clearTables(): void {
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
  draw(source: Grid, rect: Rect, from = ORIGIN, only = ALL_ROWS): void {
    const cols = Math.min(rect.cols, this.cols - rect.x, source.cols - from.x);
    const end = Math.min(only.to, this.rows, rect.y + Math.min(rect.rows, source.rows - from.y));
    if (cols <= 0) return;
    for (let y = Math.max(rect.y, only.from); y < end; y++) {
      const start = (from.y + y - rect.y) * source.cols + from.x;
      const target = y * this.cols + rect.x;
      this.words.set(source.words.subarray(start * CELL_WORDS, (start + cols) * CELL_WORDS), target * CELL_WORDS);
      if (source.clusters.size + source.links.size > 0) this.#copyTables(source, start, target, cols);
      this.#blankCutHalves(rect.x, y);
      this.#blankCutHalves(rect.x + cols, y);
    }
  }

  /** Moves these rows up by `count`, or down if it is negative. The rows left behind are blank. */
  scroll({ from, to }: RowRange, count: number): void {
    const moved = to - from - Math.abs(count);
    for (let index = 0; index < moved; index++) {
      const y = count > 0 ? from + index : to - 1 - index;
      this.draw(this, { x: 0, y, cols: this.cols, rows: 1 }, { x: 0, y: y + count });
    }
    this.clear(count > 0 ? { from: from + moved, to } : { from, to: to - moved });
  }

  invert(y: number, from: number, to: number): void {
    const row = y * this.cols;
    const isTail = (x: number) => x < this.cols && this.words[(row + x) * CELL_WORDS] === TAIL;
    const end = Math.min(this.cols, isTail(to) ? to + 1 : to);
    for (let x = isTail(from) ? from - 1 : from; x < end; x++) this.words[(row + x) * CELL_WORDS + 1]! ^= INVERSE;
  }

  #copyTables(source: Grid, start: number, target: number, count: number): void {
    for (let x = 0, at = start * CELL_WORDS; x < count; x++, at += CELL_WORDS) {
      if (source.words[at]! & CLUSTER) this.clusters.set(target + x, source.clusters.get(start + x)!);
      if (source.words[at + 3]! & LINK) this.links.set(target + x, source.links.get(start + x)!);
    }
  }

  /** No character may span the line between columns x - 1 and x. */
  #blankCutHalves(x: number, y: number): void {
    const at = (y * this.cols + x) * CELL_WORDS;
    if (x > 0 && this.words[at - CELL_WORDS]! >> WIDTH_SHIFT === 2) this.words[at - CELL_WORDS] = BLANK;
    if (x < this.cols && this.words[at] === TAIL) this.words[at] = BLANK;
  }
}
