import type { Frame } from './frames.ts';
import { Grid } from './grid.ts';
import { Pen } from './pen.ts';
import { BLANK, CELL_WORDS, CLUSTER, CODEPOINT, LINK, TAIL, WIDTH_SHIFT } from './style.ts';
import type { Cursor } from './types.ts';

/** Up to this many unchanged cells are written again: a cursor move costs as much. */
const SHORT_GAP = 3;
/** Longer output may reach the terminal in pieces, so it is marked as one frame (mode 2026). */
const SMALL_UPDATE = 48;

/** Turns frames into the bytes that change a terminal from the last frame to this one. Expects autowrap off. */
export class Painter {
  #shown: Grid | undefined;
  #cursor: Cursor | undefined;
  readonly #pen = new Pen();
  /** Where the terminal's cursor is; x is -1 when that is not certain. */
  #x = -1;
  #y = -1;

  /** The terminal's content is no longer known: the next frame is drawn whole. */
  forget(): void {
    this.#shown = undefined;
  }

  paint({ grid: frame, cursor, change }: Frame): string {
    let out = '';
    const { from, to } = (this.#shown?.hasSize(frame) && change) || { from: 0, to: frame.rows };
    if (!this.#shown?.hasSize(frame)) {
      this.#shown = new Grid(frame);
      this.#cursor = undefined;
      this.#x = -1;
      out = '\x1b[0m\x1b[2J';
    }
    const shown = this.#shown;
    for (let y = from; y < to; y++) {
      const first = firstChange(frame, shown, y * frame.cols, (y + 1) * frame.cols) - y * frame.cols;
      if (first === frame.cols) continue;
      out += this.#paintRow(frame, shown, y, first);
      shown.draw(frame, { x: 0, y, cols: frame.cols, rows: 1 }, { x: 0, y });
    }
    out += this.#pen.reset();
    if (out.length <= SMALL_UPDATE) return out + this.#placeCursor(cursor);

    const hide = this.#cursor?.visible ? '\x1b[?25l' : '';
    if (this.#cursor) this.#cursor.visible = false;
    return `\x1b[?2026h${hide}${out}${this.#placeCursor(cursor)}\x1b[?2026l`;
  }

  #paintRow(frame: Grid, shown: Grid, y: number, first: number): string {
    const row = y * frame.cols;
    const blankFrom = startOfBlankEnd(frame, y);
    let out = '';
    // A terminal that draws a cluster wider than we do has damaged the cells after it.
    let damaged = false;
    let x = frame.words[(row + first) * CELL_WORDS] === TAIL ? first - 1 : first;
    while (x < frame.cols) {
      if (x >= blankFrom && frame.cols - x > SHORT_GAP) return `${out}${this.#moveTo(x, y)}${this.#pen.reset()}\x1b[K`;
      const glyph = frame.words[(row + x) * CELL_WORDS]!;
      const width = glyph >> WIDTH_SHIFT;
      const text = frame.textAt(row + x);
      if (hasAgreedWidth(glyph)) {
        out += this.#moveTo(x, y) + this.#pen.changeTo(frame, row + x) + text;
        this.#x = x + width < frame.cols ? x + width : -1;
      } else {
        // Erase first, so that nothing is left if the terminal draws the character narrower, and it cannot join its neighbour.
        out += `${this.#moveTo(x, y)}${this.#pen.changeTo(frame, row + x)}\x1b[${width}X${text}`;
        this.#x = -1;
        damaged ||= (glyph & CLUSTER) !== 0;
      }
      x += width;
      if (damaged) continue;
      const next = firstChange(frame, shown, row + x, row + frame.cols) - row;
      if (next === frame.cols) break;
      if (next - x > SHORT_GAP) x = frame.words[(row + next) * CELL_WORDS] === TAIL ? next - 1 : next;
    }
    return out;
  }

  #moveTo(x: number, y: number): string {
    if (x === this.#x && y === this.#y) return '';
    const move = this.#x >= 0 && y === this.#y ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`;
    this.#x = x;
    this.#y = y;
    return move;
  }

  #placeCursor(cursor: Cursor): string {
    // A hidden cursor is placed too: input methods put their window there.
    let out = this.#moveTo(cursor.x, cursor.y);
    if (cursor.shape !== this.#cursor?.shape) out += `\x1b[${cursor.shape} q`;
    if (cursor.visible !== this.#cursor?.visible) out += cursor.visible ? '\x1b[?25h' : '\x1b[?25l';
    this.#cursor = { ...cursor };
    return out;
  }
}

/** The first cell from `from` that differs, or `to`. */
function firstChange(a: Grid, b: Grid, from: number, to: number): number {
  const left = a.words;
  const right = b.words;
  for (let cell = from, at = from * CELL_WORDS; cell < to; cell++, at += CELL_WORDS) {
    const glyph = left[at]!;
    const ext = left[at + 3]!;
    if (glyph !== right[at] || left[at + 1] !== right[at + 1] || left[at + 2] !== right[at + 2]) return cell;
    if (ext !== right[at + 3]) return cell;
    if (glyph & CLUSTER && a.clusters.get(cell) !== b.clusters.get(cell)) return cell;
    if (ext & LINK && a.links.get(cell) !== b.links.get(cell)) return cell;
  }
  return to;
}

function startOfBlankEnd({ words, cols }: Grid, y: number): number {
  let x = cols;
  for (let at = (y * cols + x - 1) * CELL_WORDS; x > 0; x--, at -= CELL_WORDS) {
    if (words[at] !== BLANK || words[at + 1] || words[at + 2] || words[at + 3]) break;
  }
  return x;
}

/** Latin, Greek, Cyrillic, dashes and quotes, boxes, braille and CJK. Terminals disagree about emoji and much else. */
function hasAgreedWidth(glyph: number): boolean {
  if (glyph & CLUSTER) return false;
  const code = glyph & CODEPOINT;
  if (code < 0x300) return code !== 0xad;
  return (
    (code >= 0x370 && code <= 0x482) ||
    (code >= 0x2010 && code <= 0x2027) ||
    (code >= 0x2500 && code <= 0x25fc) ||
    (code >= 0x2800 && code <= 0x28ff) ||
    (code >= 0x3041 && code <= 0x3096) ||
    (code >= 0x30a1 && code <= 0x30ff) ||
    (code >= 0x4e00 && code <= 0x9fff) ||
    (code >= 0xac00 && code <= 0xd7a3)
  );
}
