import './xterm/unpooled.ts';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/headless';
import type { Grid } from './grid.ts';
import { COLOUR, sgr, UNDERLINE } from './style.ts';
import type { Cursor, RowRange, Size } from './types.ts';
import { readLine, underlineOf } from './xterm/cells.ts';
import { type Core, coreOf, GROUND } from './xterm/core.ts';
import { DirectParser } from './xterm/direct-parser.ts';
import { fixSequences } from './xterm/fixes.ts';
import { Links } from './xterm/links.ts';
import { addShortcuts } from './xterm/shortcuts.ts';
import { restorePool } from './xterm/unpooled.ts';

restorePool();

const PARSE_SLICE = 4096;
const CURSOR_SHAPES = { block: 2, underline: 4, bar: 6 };

/** Headless xterm, parsing at once and readable as grid cells. Row numbers count from its oldest scrollback line. */
export class Xterm {
  readonly term: Terminal;
  /** Called just before row 0 of the normal buffer is dropped. */
  onEvict: () => void = () => {};
  readonly #core: Core;
  readonly #links: Links;
  readonly #direct: DirectParser;
  /** The grid that was filled last, which needs only the rows that have changed since. Weak, so that the grid can be freed. */
  #read = new WeakSet<Grid>();

  constructor({ cols, rows }: Size, scrollback: number) {
    const windowOptions = { getWinSizeChars: true };
    this.term = new Terminal({ cols, rows, scrollback, windowOptions, allowProposedApi: true, logLevel: 'off' });
    this.term.loadAddon(new UnicodeGraphemesAddon());
    this.#core = coreOf(this.term);
    this.#links = new Links(this.#core);
    this.#direct = new DirectParser(this.#core);
    addShortcuts(this.#core);
    fixSequences(this.#core);
    this.#watchScrolling();
    this.#watchChanges();
  }

  /** The public write() parses on a timer, which would double the time from key to echo. */
  parse(data: string | Uint8Array): void {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    for (let at = 0; at < bytes.length; at += PARSE_SLICE) {
      try {
        this.#direct.parse(bytes.length > PARSE_SLICE ? bytes.subarray(at, at + PARSE_SLICE) : bytes);
      } catch {
        // If bad output makes xterm throw, only the rest of this slice is lost, and the pane goes on.
        this.#core._inputHandler._parser.reset();
      }
    }
  }

  get cursor(): Cursor {
    const { x, y } = this.#core._bufferService.buffer;
    const { isCursorHidden, decPrivateModes } = this.#core.coreService;
    const { cursorStyle, cursorBlink } = decPrivateModes;
    const shape = cursorStyle ? CURSOR_SHAPES[cursorStyle] - Number(cursorBlink) : 0;
    return { x: Math.min(x, this.term.cols - 1), y, visible: !isCursorHidden, shape };
  }

  get isSynchronizing(): boolean {
    return this.#core.coreService.decPrivateModes.synchronizedOutput;
  }

  get hasSgrMouse(): boolean {
    return this.#core.coreMouseService.activeEncoding !== 'DEFAULT';
  }

  /** The sequence that restores the current text style. */
  get pen(): string {
    const { fg, bg, extended } = this.#core._inputHandler._curAttrData;
    // A colour that is set before its underline must survive as well.
    return sgr(fg, bg, underlineOf(extended._ext) & (fg & UNDERLINE ? -1 : COLOUR));
  }

  /** True when each further line of text would do nothing but scroll the normal screen. */
  get isScrollingPlainly(): boolean {
    const { buffer, buffers } = this.#core._bufferService;
    const { _parser, _curAttrData } = this.#core._inputHandler;
    const last = this.term.rows - 1;
    if (buffer !== buffers.normal || buffer.y !== last || buffer.scrollTop > 0 || buffer.scrollBottom < last)
      return false;
    if (_parser.currentState !== GROUND || _curAttrData.extended._urlId || this.#core._charsetService.charset)
      return false;
    const { wraparoundMode, insertMode } = this.term.modes;
    return wraparoundMode && !insertMode;
  }

  /** Copies the visible screen into a grid of the same size. Returns the rows that may differ from what it held. */
  readScreen(grid: Grid): RowRange {
    const { lines, ybase, y: cursorY } = this.#core._bufferService.buffer;
    const changes = this.#core._inputHandler._dirtyRowTracker;
    const isKnown = this.#read.has(grid);
    const from = isKnown ? changes.start : 0;
    const to = isKnown ? Math.min(changes.end + 1, grid.rows) : grid.rows;
    if (to - from === grid.rows) grid.clearTables();
    for (let y = from; y < to; y++) readLine(lines.get(ybase + y), this.#links, grid, y);
    changes.start = changes.end = cursorY;
    if (!isKnown) this.#read = new WeakSet([grid]);
    return { from, to };
  }

  /** Copies one row into a grid one row high. `length` leaves out the erased cells at its end. */
  readRow(row: number, grid: Grid, from: 'normal' | 'active' = 'normal'): { length: number; wraps: boolean } {
    const { buffer, buffers } = this.#core._bufferService;
    const { lines, ybase } = from === 'normal' ? buffers.normal : buffer;
    const line = lines.get(row);
    readLine(line, this.#links, grid, 0);
    const wraps = row + 1 < ybase + this.term.rows && lines.get(row + 1).isWrapped;
    return { length: Math.min(line.getTrimmedLength(), grid.cols), wraps };
  }

  #watchScrolling(): void {
    const service = this.#core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (erase, wrapped) => {
      const { buffer } = service;
      if (buffer === service.buffers.normal && buffer.scrollTop === 0) {
        if (buffer.lines.isFull) this.onEvict();
        // xterm saves the cursor as a buffer row, but programs expect it to stay put on the screen.
        else buffer.savedY++;
      }
      scroll(erase, wrapped);
    };
  }

  #watchChanges(): void {
    // xterm would forget which rows have changed at each write, and knows nothing of changes to the whole screen.
    this.#core._inputHandler._dirtyRowTracker.clearRange = () => {};
    const forget = () => {
      this.#read = new WeakSet();
    };
    this.term.buffer.onBufferChange(forget);
    this.term.onResize(forget);
  }
}
