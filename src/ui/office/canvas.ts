// A grid of cells, on which the Office's floor is drawn with text and half blocks.
import type { Point, Size } from '../../pty/types.ts';
import { type Cell, plain, type Span, type Tone, widthOf } from '../surface.ts';

const BLANK = plain(' ');
const CHARACTERS = /\P{M}\p{M}*/gu;

/** Rows of letters, two rows to a cell. A dot is empty, and a letter without a tone is the colour of text. */
export interface Picture {
  pixels: string[];
  tones: Record<string, Tone | undefined>;
  isFaint?: boolean;
}

/** Cells to draw on, later things over earlier ones. What falls outside is dropped. */
export class Canvas {
  readonly #rows: Cell[][];

  constructor({ cols, rows }: Size) {
    this.#rows = Array.from({ length: rows }, () => Array<Cell>(cols).fill(BLANK));
  }

  /** The rows, with neighbouring cells that look alike joined into one span. */
  get lines(): Cell[][] {
    return this.#rows.map((row) => {
      const runs: Cell[] = [];
      for (const cell of row) {
        const last = runs.at(-1);
        if (last && looksAlike(last, cell)) last.text += cell.text;
        else runs.push({ ...cell });
      }
      return runs;
    });
  }

  write({ x, y }: Point, spans: Span[]): void {
    for (const span of spans) {
      for (const text of span.text.match(CHARACTERS) ?? []) {
        const isWide = widthOf([plain(text)]) > 1;
        this.#put(x++, y, { ...span, text });
        if (isWide) this.#put(x++, y, { ...span, text: '' });
      }
    }
  }

  paint({ x, y }: Point, { pixels, tones, isFaint }: Picture): void {
    for (let row = 0; row < pixels.length; row += 2) {
      for (const [column, top] of [...pixels[row]!].entries()) {
        const bottom = pixels[row + 1]![column]!;
        if (top === '.' && bottom === '.') continue;
        this.#put(x + column, y + row / 2, { ...halves(top, bottom, tones, isFaint), dim: isFaint });
      }
    }
  }

  #put(x: number, y: number, cell: Cell): void {
    const row = this.#rows[y];
    if (!row?.[x]) return;
    // Half of a wide character cannot stay.
    if (cell.text && row[x].text === '') row[x - 1] = BLANK;
    if (row[x + 1]?.text === '') row[x + 1] = BLANK;
    row[x] = cell;
  }
}

function halves(top: string, bottom: string, tones: Picture['tones'], isFaint = false): Cell {
  const [upper, lower] = [tones[top], tones[bottom]];
  if (bottom === '.') return { text: '▀', tone: upper };
  if (top === '.') return { text: '▄', tone: lower };
  // A background can be neither faint nor the colour of text.
  if (upper === lower || isFaint) return { text: '█', tone: upper };
  return lower ? { text: '▀', tone: upper, ground: lower } : { text: '▄', ground: upper };
}

function looksAlike(a: Cell, b: Cell): boolean {
  return a.tone === b.tone && a.ground === b.ground && a.dim === b.dim && a.bold === b.bold && a.inverse === b.inverse;
}
