import { setImmediate } from 'node:timers/promises';
import type { Chunk } from './chunk.ts';
import { type Row, renderRows } from './render.ts';

const CACHED_CHUNKS = 8;

/** A row, by the chunk that holds it. Chunks are laid out only when they are looked at. */
export interface RowId {
  chunk: number;
  row: number;
}

export interface Position extends RowId {
  x: number;
}

export function compareRows(a: RowId, b: RowId): number {
  return a.chunk - b.chunk || a.row - b.row;
}

export function comparePositions(a: Position, b: Position): number {
  return compareRows(a, b) || a.x - b.x;
}

/** A frozen history, wrapped to one width on demand. */
export class Scrollback {
  readonly first: RowId = { chunk: 0, row: 0 };
  readonly #cache = new Map<number, Row[]>();

  constructor(
    private readonly chunks: Chunk[],
    private readonly cols: number,
  ) {}

  get last(): RowId {
    const chunk = this.chunks.length - 1;
    return { chunk, row: this.#rows(chunk).length - 1 };
  }

  at({ chunk, row }: RowId): Row {
    return this.#rows(chunk)[row]!;
  }

  /** The row `count` rows further on, or back, stopping at either end. */
  move(from: RowId, count: number): RowId {
    let { chunk } = from;
    let row = from.row + count;
    while (row < 0 && chunk > 0) row += this.#rows(--chunk).length;
    while (row >= this.#rows(chunk).length && chunk < this.chunks.length - 1) row -= this.#rows(chunk++).length;
    return { chunk, row: Math.max(0, Math.min(row, this.#rows(chunk).length - 1)) };
  }

  /** About how many lines lie below this row. */
  linesBelow({ chunk, row }: RowId): number {
    const later = this.chunks.slice(chunk + 1, -1).reduce((sum, { lines }) => sum + lines, 0);
    const last = chunk < this.chunks.length - 1 ? this.last.row + 1 : 0;
    return this.#rows(chunk).length - 1 - row + later + last;
  }

  /** The text between two places, both included. Wrapped rows are joined. */
  text(from: Position, to: Position): string {
    let text = '';
    for (let id: RowId = from; ; id = this.move(id, 1)) {
      const { grid, length, wraps } = this.at(id);
      const isLast = compareRows(id, to) === 0;
      const part = grid.rowText(0, id === from ? from.x : 0, isLast ? Math.min(to.x + 1, length) : length);
      if (isLast) return text + part.trimEnd();
      text += wraps ? part : `${part.trimEnd()}\n`;
    }
  }

  /** The nearest match before or after a place, going round at the end. A query in lower case matches either case. */
  async find(query: string, from: Position, direction: 1 | -1): Promise<[start: Position, end: Position] | undefined> {
    const fold = (text: string) => (query === query.toLowerCase() ? text.toLowerCase() : text);
    const count = this.chunks.length;
    for (let step = 0; step <= count; step++) {
      const chunk = (from.chunk + direction * step + count) % count;
      // Other viewers' keys get through between chunks.
      await setImmediate();
      if (!fold(this.chunks[chunk]!.text).includes(query)) continue;
      const matches = this.#matches(chunk, query, fold);
      if (direction < 0) matches.reverse();
      const match = matches.find(([start]) => step > 0 || comparePositions(start, from) * direction > 0);
      if (match) return match;
    }
    return undefined;
  }

  #matches(chunk: number, query: string, fold: (text: string) => string): [Position, Position][] {
    let text = '';
    // For each character of the text, the cell that it came from.
    const cells: number[] = [];
    for (const [row, { grid, length, wraps }] of this.#rows(chunk).entries()) {
      for (let x = 0; x <= length; x++) {
        text += x < length ? fold(grid.textAt(x)) : wraps ? '' : '\n';
        while (cells.length < text.length) cells.push(row * this.cols + x);
      }
    }
    const positionOf = (at: number) => ({ chunk, row: Math.floor(cells[at]! / this.cols), x: cells[at]! % this.cols });
    const matches: [Position, Position][] = [];
    for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + query.length)) {
      matches.push([positionOf(at), positionOf(at + query.length - 1)]);
    }
    return matches;
  }

  #rows(chunk: number): Row[] {
    let rows = this.#cache.get(chunk);
    if (!rows) {
      rows = renderRows(this.chunks[chunk]!.ansi, this.cols);
      if (rows.length === 0) rows = renderRows('\r\n', this.cols);
    }
    this.#cache.delete(chunk);
    this.#cache.set(chunk, rows);
    if (this.#cache.size > CACHED_CHUNKS) this.#cache.delete(this.#cache.keys().next().value!);
    return rows;
  }
}
