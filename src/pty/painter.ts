import { findScroll, type Scroll } from './find-scroll.ts';
import type { Frame } from './frames.ts';
import { Grid } from './grid.ts';
import { Pen } from './pen.ts';
import { BLANK, CELL_WORDS, CLUSTER, CODEPOINT, LINK, RESET, TAIL, WIDTH_SHIFT } from './style.ts';
import type { Cursor } from './types.ts';

/** Up to this many unchanged cells are written again: a cursor move costs as much. */
const SHORT_GAP = 3;
/** Up to this many blanks are written as spaces: erasing them and moving on costs as much. */
const SHORT_BLANK = 10;
/** With fewer changed rows, looking for a scroll costs more time than it could save. */
const SCROLL_ROWS = 5;
/** A flood leaves nothing of the last frame. Once one has begun, a scroll is looked for in one of this many frames. */
const FLOOD_LOOK_FRAMES = 16;
/** More bytes than a packet or a terminal's smallest buffer holds may arrive in pieces, so they are marked as one frame. */
const SMALL_UPDATE = 1000;

/** Turns frames into the bytes that change a terminal from the last frame to this one. Expects autowrap off. */
export class Painter {
  #shown: Grid | undefined;
  #cursor: Cursor | undefined;
  #pen = new Pen();
  /** Where the terminal's cursor is; x is -1 when that is not certain. */
  #x = -1;
  #y = -1;
  /** How many frames in a row have changed most of the screen, and not by a scroll. */
  #floodedFrames = 0;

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
      this.#pen = new Pen();
      this.#x = -1;
      out = `${RESET}\x1b[2J`;
    }
    const shown = this.#shown;
    let rows = changedRows(frame, shown, from, to);
    const isFlood = this.#floodedFrames > 1 && this.#floodedFrames % FLOOD_LOOK_FRAMES !== 0;
    if (!out && !isFlood && rows.length >= SCROLL_ROWS) {
      const range = { from: rows[0]!, to: rows.at(-1)! + 1 };
      const scroll = findScroll(frame, shown, range);
      if (scroll) {
        out = this.#scroll(shown, scroll);
        rows = changedRows(frame, shown, range.from, range.to);
      }
    }
    this.#floodedFrames = !out && rows.length > frame.rows / 2 ? this.#floodedFrames + 1 : 0;
    for (const y of rows) {
      out += this.#paintRow(frame, shown, y);
      shown.draw(frame, { x: 0, y, cols: frame.cols, rows: 1 }, { x: 0, y });
    }
    // The style stays for the next frame. A link does not: the terminal may go to another painter, which would not end it.
    if (this.#pen.hasLink) out += this.#pen.reset();
    if (Buffer.byteLength(out) <= SMALL_UPDATE) return out + this.#placeCursor(cursor);

    const hide = this.#cursor?.visible ? '\x1b[?25l' : '';
    if (this.#cursor) this.#cursor.visible = false;
    return `\x1b[?2026h${hide}${out}${this.#placeCursor(cursor)}\x1b[?2026l`;
  }

  /** Deletes lines at one end and inserts as many at the other, which unlike a scrolling region leaves no mode behind. */
  #scroll(shown: Grid, { from, to, count }: Scroll): string {
    shown.scroll({ from, to }, count);
    const lines = Math.abs(count);
    const [deleteAt, insertAt] = count > 0 ? [from, to - lines] : [to - lines, from];
    // New lines take the pen's background.
    const pen = this.#pen.reset();
    return pen + this.#moveTo(0, deleteAt) + csi(lines, 'M') + this.#moveTo(0, insertAt) + csi(lines, 'L');
  }

  #paintRow(frame: Grid, shown: Grid, y: number): string {
    const { words, cols } = frame;
    const row = y * cols;
    let out = '';
    // A terminal that draws a cluster wider than we do has damaged the cells after it.
    let damaged = false;
    for (let x = 0; x < cols; ) {
      const next: number = damaged ? x : firstChange(frame, shown, row + x, row + cols) - row;
      if (next === cols) break;
      if (!(x === this.#x && y === this.#y && isCheap(frame, row + x, row + next)))
        x = words[(row + next) * CELL_WORDS] === TAIL ? next - 1 : next;
      out += this.#moveTo(x, y) + this.#pen.changeTo(frame, row + x);
      const blanks = blanksAt(frame, row + x, row + cols);
      if (x + blanks === cols && blanks > SHORT_GAP) return `${out}\x1b[K`;
      if (blanks > SHORT_BLANK) {
        out += csi(blanks, 'X');
        x += blanks;
        continue;
      }
      const glyph = words[(row + x) * CELL_WORDS]!;
      const width = glyph >> WIDTH_SHIFT;
      const isAgreed = hasAgreedWidth(glyph);
      // Erase first, so that nothing is left if the terminal draws the character narrower, and it cannot join its neighbour.
      if (!isAgreed) out += csi(width, 'X');
      out += frame.textAt(row + x);
      damaged ||= (glyph & CLUSTER) !== 0;
      x += width;
      this.#x = isAgreed && x < cols ? x : -1;
    }
    return out;
  }

  /** A move to another row is absolute, so that a terminal which has gone astray is soon right again. */
  #moveTo(x: number, y: number): string {
    const right = x - this.#x;
    const isInRow = this.#x >= 0 && y === this.#y;
    this.#x = x;
    this.#y = y;
    if (!isInRow) return x === 0 ? csi(y + 1, 'H') : `\x1b[${y + 1};${x + 1}H`;
    if (right > 0) return csi(right, 'C');
    return right >= -SHORT_GAP ? '\b'.repeat(-right) : csi(x + 1, 'G');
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

const csi = (count: number, final: string) => `\x1b[${count === 1 ? '' : count}${final}`;

function changedRows(frame: Grid, shown: Grid, from: number, to: number): number[] {
  const rows: number[] = [];
  for (let y = from; y < to; y++) {
    const end = (y + 1) * frame.cols;
    if (firstChange(frame, shown, y * frame.cols, end) < end) rows.push(y);
  }
  return rows;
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

/** How many cells from `from` are blank and have no style. */
function blanksAt({ words }: Grid, from: number, to: number): number {
  let cell = from;
  for (let at = from * CELL_WORDS; cell < to; cell++, at += CELL_WORDS) {
    if (words[at] !== BLANK || words[at + 1] || words[at + 2] || words[at + 3]) break;
  }
  return cell - from;
}

/** Whether the unchanged cells before `next` are few, ASCII and in its colours, so that writing them beats a move. */
function isCheap({ words }: Grid, from: number, next: number): boolean {
  if (next - from > SHORT_GAP) return false;
  const last = next * CELL_WORDS;
  for (let at = from * CELL_WORDS; at < last; at += CELL_WORDS) {
    if ((words[at]! & (CLUSTER | CODEPOINT)) > 0x7e) return false;
    if (words[at + 1] !== words[last + 1] || words[at + 2] !== words[last + 2]) return false;
  }
  return true;
}

/** Latin, Greek, Cyrillic, Armenian, dashes and quotes, boxes, braille and CJK. Terminals disagree about emoji and much else. */
function hasAgreedWidth(glyph: number): boolean {
  if (glyph & CLUSTER) return false;
  const code = glyph & CODEPOINT;
  if (code < 0x300) return code !== 0xad;
  return (
    (code >= 0x370 && code <= 0x482) ||
    (code >= 0x48a && code <= 0x556) ||
    (code >= 0x561 && code <= 0x587) ||
    (code >= 0x2010 && code <= 0x2027) ||
    (code >= 0x2500 && code <= 0x25fc) ||
    (code >= 0x2800 && code <= 0x28ff) ||
    (code >= 0x3041 && code <= 0x3096) ||
    (code >= 0x30a1 && code <= 0x30ff) ||
    (code >= 0x4e00 && code <= 0x9fff) ||
    (code >= 0xac00 && code <= 0xd7a3)
  );
}
