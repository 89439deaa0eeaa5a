import { Chunk } from './chunk.ts';
import type { PaneHistory } from './copy-mode.ts';
import { Grid } from './grid.ts';
import { History } from './history.ts';
import { lastingStyles } from './plain-lines.ts';
import type { Row } from './render.ts';
import { rowAnsi } from './row-ansi.ts';
import type { ScreenText } from './screen-text.ts';
import type { Size } from './types.ts';
import { measureRow } from './xterm/measure.ts';
import { restoreScreen, type SavedScreen, saveScreen } from './xterm/saved.ts';
import { Xterm } from './xterm.ts';

/** Lines that stay in xterm as cells, so that a window which grows can show them again. */
const LIVE_LINES = 50;
/** Room for those lines to rewrap into during a resize. */
const RESIZE_LINES = 20_000;

/** A screen with its history. */
export class Emulator {
  readonly xterm: Xterm;
  readonly #history: History;
  #row: Grid;
  /** Rows at the top of xterm that history already has. */
  #archived = 0;
  #title = '';

  constructor(size: Size, historyLines: number) {
    this.xterm = new Xterm(size, LIVE_LINES);
    this.#history = new History(historyLines);
    this.#row = new Grid({ cols: size.cols, rows: 1 });
    this.xterm.onEvict = () => {
      if (this.#archived > 0) this.#archived--;
      else this.#archive(1);
    };
    const { parser, buffer } = this.xterm.term;
    parser.registerCsiHandler({ final: 'J' }, ([mode]) => {
      if (mode === 3 && buffer.active.type === 'normal') this.#history.clear();
      return false;
    });
    parser.registerEscHandler({ final: 'c' }, () => {
      this.#archive(buffer.normal.baseY);
      return false;
    });
    this.xterm.term.onTitleChange((title) => {
      this.#title = title;
    });
  }

  get size(): Size {
    const { cols, rows } = this.xterm.term;
    return { cols, rows };
  }

  get isAlternate(): boolean {
    return this.xterm.term.buffer.active.type === 'alternate';
  }

  /** This many lines replace every row in xterm. */
  get keptLines(): number {
    return this.xterm.term.rows + LIVE_LINES;
  }

  write(bytes: Buffer): void {
    this.xterm.parse(bytes);
  }

  /** With the cursor at the start of a new bottom row, makes history ready for `skip`. */
  beginSkipping(): void {
    const rows = this.xterm.term.buffer.normal.length;
    this.#archive(rows - 1);
    this.#archived = rows;
  }

  /** Sends plain lines straight to history. */
  skip(latin1: string, count: number): void {
    this.#history.addChunk(new Chunk(`${this.xterm.pen}\x1b[K${latin1}`, count));
    this.xterm.parse(lastingStyles(latin1));
  }

  /** The screen is right again only after `keptLines` more lines have been written. */
  endSkipping(): void {
    // A new row takes its background from the last style.
    this.xterm.parse('\n');
  }

  resize({ cols, rows }: Size): void {
    const { term } = this.xterm;
    term.options.scrollback = RESIZE_LINES;
    term.resize(cols, rows);
    this.#row = new Grid({ cols, rows: 1 });
    this.#archive(term.buffer.normal.baseY - LIVE_LINES);
    term.options.scrollback = LIVE_LINES;
  }

  /** History and then the visible screen, as they are now. */
  snapshot(): Chunk[] {
    const { normal, active } = this.xterm.term.buffer;
    let live = '';
    for (let row = 0; row < normal.baseY; row++) live += rowAnsi(this.#read(row, 'normal'));
    for (let y = 0; y < this.size.rows; y++) live += rowAnsi(this.#read(active.baseY + y, 'active'));
    return this.#history.snapshot(live);
  }

  history(): PaneHistory {
    const { x, y } = this.xterm.cursor;
    return { chunks: this.snapshot(), cursor: { x, rowsBelow: this.size.rows - 1 - y } };
  }

  /** The visible screen as text. */
  text(): ScreenText {
    const { active } = this.xterm.term.buffer;
    const { cols, rows } = this.size;
    const rowAt = (y: number): ScreenText['rows'][number] => {
      const line = active.getLine(active.baseY + y)!;
      const { length, dim } = measureRow(this.xterm, active.baseY + y);
      return [line.translateToString(false, 0, length), cols - length, line.isWrapped, dim];
    };
    return { rows: Array.from({ length: rows }, (_, y) => rowAt(y)), cursor: this.xterm.cursor, title: this.#title };
  }

  save(): { history: Chunk[]; screen: SavedScreen } {
    return { history: this.#history.snapshot(''), screen: saveScreen(this.xterm, this.#title) };
  }

  /** For a new emulator of the size that was saved. */
  restore(history: Chunk[], screen: SavedScreen): void {
    for (const chunk of history) if (chunk.size > 0) this.#history.addChunk(chunk);
    restoreScreen(this.xterm, screen);
  }

  dispose(): void {
    this.#history.clear();
    this.xterm.term.dispose();
  }

  #archive(rows: number): void {
    for (let y = 0; y < rows; y++) {
      const row = this.#read(y, 'normal');
      this.#history.addRow(rowAnsi(row), !row.wraps);
    }
  }

  #read(y: number, from: 'normal' | 'active'): Row {
    const { length, wraps } = this.xterm.readRow(y, this.#row, from);
    return { grid: this.#row, length, wraps };
  }
}
