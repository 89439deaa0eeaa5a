// A cursor and a window on lines of any height. It measures only the lines near them, however many there are.
/** Rows kept in view beyond the cursor. */
const MARGIN = 3;

/** A row of the screen: a line of the patch, and one of the rows that it wraps into. */
interface Spot {
  line: number;
  row: number;
}

export class Viewport {
  top: Spot = { line: 0, row: 0 };
  cursor: Spot = { line: 0, row: 0 };
  height = 1;
  /** The rows to show above the cursor after a jump. Applied at the next frame, because only then do lines have heights. */
  #rowsAbove: number | undefined;

  constructor(
    private readonly count: number,
    private readonly heightOf: (line: number) => number,
  ) {}

  move(rows: number): void {
    this.cursor = this.#step(this.cursor, rows);
  }

  /** Moves the window and the cursor alike. */
  page(rows: number): void {
    this.top = this.#step(this.top, rows);
    this.move(rows);
  }

  /** Moves the window, and the cursor only to keep it in view. */
  scroll(rows: number): void {
    this.top = this.#step(this.top, rows);
    const [first, last] = [this.#margin, this.height - 1 - this.#margin].map((down) => this.#step(this.top, down));
    this.cursor = rows > 0 ? later(this.cursor, first!) : earlier(this.cursor, last!);
  }

  /** Puts the cursor on a line, with `rowsAbove` rows above it as far as the margins allow. */
  jump(line: number, rowsAbove = 0): void {
    this.cursor = { line: Math.max(0, Math.min(line, this.count - 1)), row: 0 };
    this.#rowsAbove = rowsAbove;
  }

  jumpToEnd(): void {
    this.cursor = { line: this.count - 1, row: this.heightOf(this.count - 1) - 1 };
  }

  /** The rows to show, after bringing the cursor into view. */
  visible(): Spot[] {
    if (this.count === 0) return [];
    const [below, margin] = [this.height - 1, this.#margin];
    this.move(0);
    if (this.#rowsAbove !== undefined) this.top = this.#step(this.cursor, -this.#rowsAbove);
    this.#rowsAbove = undefined;
    this.top = later(this.#step(this.top, 0), this.#step(this.cursor, margin - below));
    this.top = earlier(this.top, this.#step(this.cursor, -margin));
    // The window never hangs over the end.
    this.top = this.#step(this.#step(this.top, below), -below);
    const spots: Spot[] = [];
    for (let { line, row } = this.top; line < this.count && spots.length < this.height; line++, row = 0)
      for (; row < this.heightOf(line) && spots.length < this.height; row++) spots.push({ line, row });
    return spots;
  }

  get #margin(): number {
    return Math.min(MARGIN, this.height >> 3);
  }

  #step(from: Spot, rows: number): Spot {
    if (this.count === 0) return from;
    let { line } = from;
    let row = Math.min(from.row, this.heightOf(line) - 1) + rows;
    while (row < 0 && line > 0) row += this.heightOf(--line);
    while (row >= this.heightOf(line) && line < this.count - 1) row -= this.heightOf(line++);
    return { line, row: Math.max(0, Math.min(row, this.heightOf(line) - 1)) };
  }
}

const isBefore = (a: Spot, b: Spot) => (a.line === b.line ? a.row < b.row : a.line < b.line);
const earlier = (a: Spot, b: Spot) => (isBefore(a, b) ? a : b);
const later = (a: Spot, b: Spot) => (isBefore(a, b) ? b : a);
