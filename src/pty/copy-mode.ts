import type { Chunk } from './chunk.ts';
import type { Frame } from './frames.ts';
import { Grid } from './grid.ts';
import { comparePositions, compareRows, type Position, type RowId, Scrollback } from './scrollback.ts';
import type { Point, Size } from './types.ts';

/** A pane's history and screen at one moment, with the cursor's column and how many rows are below it. */
export interface PaneHistory {
  chunks: Chunk[];
  cursor: { x: number; rowsBelow: number };
}

/** Moving about in a snapshot of a pane's history, selecting and searching. The pane keeps running meanwhile. */
export class CopyMode {
  readonly size: Size;
  readonly #rows: Scrollback;
  readonly #bottom: RowId;
  #top: RowId;
  #cursor: Position;
  #anchor: Position | undefined;
  #isByLine = false;
  #match: [Position, Position] | undefined;

  constructor({ chunks, cursor }: PaneHistory, size: Size) {
    this.size = size;
    this.#rows = new Scrollback(chunks, size.cols);
    this.#top = this.#bottom = this.#rows.move(this.#rows.last, 1 - size.rows);
    this.#cursor = { ...this.#rows.move(this.#rows.last, -cursor.rowsBelow), x: Math.min(cursor.x, size.cols - 1) };
    this.#reveal();
  }

  get isAtBottom(): boolean {
    return compareRows(this.#top, this.#bottom) >= 0;
  }

  get isSelecting(): boolean {
    return this.#anchor !== undefined;
  }

  get linesBack(): number {
    return Math.max(0, this.#rows.linesBelow(this.#top) + 1 - this.size.rows);
  }

  move(columns: number, rows: number): void {
    const x = Math.max(0, Math.min(this.#cursor.x + columns, this.size.cols - 1));
    this.#cursor = { ...this.#rows.move(this.#cursor, rows), x };
    this.#reveal();
  }

  moveToLineEnd(): void {
    this.move(this.#rows.at(this.#cursor).length - 1 - this.#cursor.x, 0);
  }

  /** To the start of the next or the previous word. */
  moveByWord(direction: 1 | -1): void {
    const isWordStart = ({ x, ...row }: Position) => {
      const { grid } = this.#rows.at(row);
      return /\S/.test(grid.textAt(x)) && (x === 0 || grid.textAt(x - 1) === ' ');
    };
    for (let steps = this.size.cols * this.size.rows; steps > 0; steps--) {
      const x = this.#cursor.x + direction;
      if (x >= 0 && x < this.size.cols) this.move(direction, 0);
      else if (compareRows(this.#rows.move(this.#cursor, direction), this.#cursor) === 0) return;
      else this.move(-direction * this.size.cols, direction);
      if (isWordStart(this.#cursor)) return;
    }
  }

  jump(end: 'first' | 'last'): void {
    this.#cursor = { ...this.#rows[end], x: 0 };
    this.#reveal();
  }

  /** Moves the window, and the cursor with it. */
  scroll(rows: number): void {
    this.#scrollTo(this.#rows.move(this.#top, rows));
    this.move(0, rows);
  }

  /** Puts the cursor at a point of the window. A point above or below it scrolls. */
  pointAt({ x, y }: Point): void {
    this.#cursor = { ...this.#rows.move(this.#top, y), x: 0 };
    this.move(x, 0);
  }

  /** Begins a selection at the cursor, or drops the current selection. */
  toggleSelection(isByLine = false): void {
    this.#anchor = this.#anchor && isByLine === this.#isByLine ? undefined : (this.#anchor ?? this.#cursor);
    this.#isByLine = isByLine;
  }

  clearSelection(): void {
    this.#anchor = this.#match = undefined;
  }

  /** Selects the run of non-blank cells under the cursor. */
  selectWord(): void {
    const { grid } = this.#rows.at(this.#cursor);
    let from = this.#cursor.x;
    let to = from;
    while (from > 0 && grid.textAt(from - 1) !== ' ') from--;
    while (to + 1 < grid.cols && grid.textAt(to + 1) !== ' ') to++;
    this.#anchor = { ...this.#cursor, x: from };
    this.#cursor = { ...this.#cursor, x: to };
    this.#isByLine = false;
  }

  async search(query: string, direction: 1 | -1): Promise<boolean> {
    this.#match = query ? await this.#rows.find(query, this.#cursor, direction) : undefined;
    if (!this.#match) return false;
    this.#cursor = this.#match[0];
    // Some rows of context on both sides.
    this.#scrollTo(this.#rows.move(this.#cursor, -(this.size.rows >> 1)));
    return true;
  }

  /** The selection, or else the cursor's row. */
  get text(): string {
    return this.#rows.text(...(this.#selection ?? this.#wholeRows(this.#cursor, this.#cursor)));
  }

  frame(): Frame {
    const grid = new Grid(this.size);
    const cursor = { x: this.#cursor.x, y: 0, visible: true, shape: 2 };
    const [from, to] = this.#selection ?? this.#match ?? [];
    for (let y = 0, id = this.#top; y < grid.rows; y++, id = this.#rows.move(id, 1)) {
      grid.draw(this.#rows.at(id).grid, { x: 0, y, cols: grid.cols, rows: 1 });
      if (compareRows(id, this.#cursor) === 0) cursor.y = y;
      if (from && to && compareRows(id, from) >= 0 && compareRows(id, to) <= 0) {
        grid.invert(y, compareRows(id, from) ? 0 : from.x, compareRows(id, to) ? grid.cols : to.x + 1);
      }
      if (compareRows(id, this.#rows.last) === 0) break;
    }
    return { grid, cursor };
  }

  get #selection(): [Position, Position] | undefined {
    if (!this.#anchor) return undefined;
    const ends = [this.#anchor, this.#cursor].sort(comparePositions) as [Position, Position];
    return this.#isByLine ? this.#wholeRows(...ends) : ends;
  }

  #wholeRows(from: RowId, to: RowId): [Position, Position] {
    return [
      { ...from, x: 0 },
      { ...to, x: this.size.cols - 1 },
    ];
  }

  #scrollTo(top: RowId): void {
    this.#top = compareRows(top, this.#bottom) > 0 ? this.#bottom : top;
  }

  #reveal(): void {
    const lowestTop = this.#rows.move(this.#cursor, 1 - this.size.rows);
    if (compareRows(this.#cursor, this.#top) < 0) this.#top = this.#rows.move(this.#cursor, 0);
    else if (compareRows(lowestTop, this.#top) > 0) this.#top = lowestTop;
  }
}
