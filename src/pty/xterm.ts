// The one file that uses xterm's private fields. The version is pinned; test/pty covers each use.
import './unpooled.ts';
import { StringDecoder } from 'node:string_decoder';
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes';
import { Terminal } from '@xterm/headless';
import type { Grid } from './grid.ts';
import * as style from './style.ts';
import type { Cursor, Size } from './types.ts';
import { restorePool } from './unpooled.ts';

restorePool();

const HAS_CONTENT = 0x3fffff;
const HAS_EXTENDED = 0x10000000;
const PARSE_SLICE = 4096;
const MAX_LINKS = 4096;
const MAX_LINK_LENGTH = 2083;
const MAX_CLUSTER_LENGTH = 64;
/** Repeating a cluster that begins with a mark would make it longer. */
const MARK_FIRST = /^[\p{M}\u200d]/u;
const MAX_REPEAT = 4096;
const CURSOR_SHAPES = { block: 2, underline: 4, bar: 6 };

type Extended = { _ext: number; _urlId: number };
type Line = {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  length: number;
  isWrapped: boolean;
  getTrimmedLength(): number;
};
type Rows = { lines: { get(y: number): Line; isFull: boolean } } & Record<
  'x' | 'y' | 'ybase' | 'savedY' | 'scrollTop' | 'scrollBottom',
  number
>;
interface Core {
  _bufferService: { buffer: Rows; buffers: { normal: Rows }; scroll(erase: unknown, wrapped?: boolean): void };
  _inputHandler: {
    parse(data: string): void;
    _eraseAttrData(): unknown;
    _curAttrData: { fg: number; bg: number; extended: Extended };
    _parser: { currentState: number; reset(): void };
  };
  _oscLinkService: { registerLink(link: { uri: string }): number; addLineToLink(): void };
  _charsetService: { charset: unknown };
  coreMouseService: { activeEncoding: string };
  coreService: {
    isCursorHidden: boolean;
    decPrivateModes: { cursorStyle?: keyof typeof CURSOR_SHAPES; cursorBlink?: boolean };
  };
  registerCsiHandler(id: { final: string }, handler: (params: { params: Int32Array }) => boolean): void;
}

/** Headless xterm, parsing at once and readable as grid cells. Row numbers count from its oldest scrollback line. */
export class Xterm {
  readonly term: Terminal;
  /** Called just before row 0 of the normal buffer is dropped. */
  onEvict: () => void = () => {};
  readonly #core: Core;
  readonly #utf8 = new StringDecoder();
  readonly #linkIds = new Map<string, number>();
  readonly #links = new Map<number, string>();
  #lastLinkId = 0;

  constructor({ cols, rows }: Size, scrollback: number) {
    const windowOptions = { getWinSizeChars: true };
    this.term = new Terminal({ cols, rows, scrollback, windowOptions, allowProposedApi: true, logLevel: 'off' });
    this.term.loadAddon(new UnicodeGraphemesAddon());
    this.#core = (this.term as unknown as { _core: Core })._core;
    this.#watchScrolling();
    this.#mendSequences();
    // xterm's own link table grows for as long as a program keeps redrawing a link.
    this.#core._oscLinkService.registerLink = ({ uri }) => this.#internLink(uri);
    this.#core._oscLinkService.addLineToLink = () => {};
  }

  /** The public write() parses on a timer, which would double the time from key to echo. */
  parse(data: string | Uint8Array): void {
    const handler = this.#core._inputHandler;
    // xterm's own decoder drops a character that is split after a 0x80 byte, such as a dash or a joiner.
    const text = typeof data === 'string' ? data : this.#utf8.write(data);
    for (let at = 0; at < text.length; at += PARSE_SLICE) {
      try {
        handler.parse(text.slice(at, at + PARSE_SLICE));
      } catch {
        // Noise that trips xterm costs the rest of one slice, and not the pane.
        handler._parser.reset();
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

  get hasSgrMouse(): boolean {
    return this.#core.coreMouseService.activeEncoding !== 'DEFAULT';
  }

  /** The sequence that restores the current text style. */
  get pen(): string {
    const { fg, bg, extended } = this.#core._inputHandler._curAttrData;
    // A colour that is set before its underline must survive as well.
    return style.sgr(fg, bg, underlineOf(extended._ext) & (fg & style.UNDERLINE ? -1 : style.COLOUR));
  }

  /** True when each further line of text would do nothing but scroll the normal screen. */
  get isScrollingPlainly(): boolean {
    const { buffer, buffers } = this.#core._bufferService;
    const { _parser, _curAttrData } = this.#core._inputHandler;
    const last = this.term.rows - 1;
    if (buffer !== buffers.normal || buffer.y !== last || buffer.scrollTop > 0 || buffer.scrollBottom < last)
      return false;
    if (_parser.currentState !== 0 || _curAttrData.extended._urlId || this.#core._charsetService.charset) return false;
    const { wraparoundMode, insertMode } = this.term.modes;
    return wraparoundMode && !insertMode;
  }

  /** Copies the visible screen into a grid of the same size. */
  readScreen(grid: Grid): void {
    const { lines, ybase } = this.#core._bufferService.buffer;
    grid.clusters.clear();
    grid.links.clear();
    for (let y = 0; y < grid.rows; y++) this.#readLine(lines.get(ybase + y), grid, y);
  }

  /** Copies one row into a grid one row high. `length` leaves out the erased cells at its end. */
  readRow(row: number, grid: Grid, from: 'normal' | 'active' = 'normal'): { length: number; wraps: boolean } {
    const { buffer, buffers } = this.#core._bufferService;
    const { lines, ybase } = from === 'normal' ? buffers.normal : buffer;
    const line = lines.get(row);
    this.#readLine(line, grid, 0);
    const wraps = row + 1 < ybase + this.term.rows && lines.get(row + 1).isWrapped;
    return { length: Math.min(line.getTrimmedLength(), grid.cols), wraps };
  }

  #readLine(line: Line, grid: Grid, y: number): void {
    const data = line._data;
    const { words, cols } = grid;
    for (let x = 0, cell = y * cols; x < cols; x++, cell++) {
      const at = cell * style.CELL_WORDS;
      const content = data[x * 3]! | 0;
      const fg = data[x * 3 + 1]! | 0;
      const bg = data[x * 3 + 2]! | 0;
      const width = content >> style.WIDTH_SHIFT;
      const isWide = width === 2 && x + 1 < cols && data[x * 3 + 3]! >> style.WIDTH_SHIFT === 0;
      const glyph = content & HAS_CONTENT && (width === 1 || isWide) ? content : style.BLANK;
      let ext = 0;
      if (bg & HAS_EXTENDED || fg & style.UNDERLINE) ext = this.#readExtended(line, x, grid, cell);
      words[at] = glyph & style.CLUSTER ? glyph & ~style.CODEPOINT : glyph;
      words[at + 1] = fg && withoutStaleBits(fg);
      words[at + 2] = bg && withoutStaleBits(bg & (style.COLOUR | style.BG_FLAGS));
      words[at + 3] = ext;
      if (glyph & style.CLUSTER) grid.clusters.set(cell, line._combined[x]!.slice(0, MAX_CLUSTER_LENGTH));
      if (glyph >> style.WIDTH_SHIFT === 2) {
        words.copyWithin(at + style.CELL_WORDS, at, at + style.CELL_WORDS);
        words[at + style.CELL_WORDS] = style.TAIL;
        if (ext & style.LINK) grid.links.set(cell + 1, grid.links.get(cell)!);
        x++;
        cell++;
      }
    }
  }

  #readExtended(line: Line, x: number, grid: Grid, cell: number): number {
    const extended = line._data[x * 3 + 2]! & HAS_EXTENDED ? line._extendedAttrs[x] : undefined;
    const underline = line._data[x * 3 + 1]! & style.UNDERLINE ? underlineOf(extended?._ext ?? 0) : 0;
    const link = extended && this.#links.get(extended._urlId);
    if (!link) return underline;
    grid.links.set(cell, link);
    return underline | style.LINK;
  }

  #internLink(uri: string): number {
    if (uri.length > MAX_LINK_LENGTH || /[\x00-\x1f\x7f-\x9f]/.test(uri)) return 0;
    const id = this.#linkIds.get(uri) ?? ++this.#lastLinkId;
    // Inserting it anew keeps the map in order of last use.
    this.#linkIds.delete(uri);
    this.#linkIds.set(uri, id);
    this.#links.set(id, uri);
    if (this.#linkIds.size > MAX_LINKS) {
      const [oldestUri, oldestId] = this.#linkIds.entries().next().value!;
      this.#linkIds.delete(oldestUri);
      this.#links.delete(oldestId);
    }
    return id;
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

  // Handlers run last-registered first; one that returns false passes the sequence on.
  #mendSequences(): void {
    const core = this.#core;
    const service = core._bufferService;
    // xterm drops the rows that SU scrolls off, where terminals keep them as history.
    core.registerCsiHandler({ final: 'S' }, ({ params }) => {
      for (let count = params[0] || 1; count > 0; count--) service.scroll(core._inputHandler._eraseAttrData());
      return true;
    });
    // xterm throws on "erase above" from the last cell, which erases the same cells as "erase all".
    core.registerCsiHandler({ final: 'J' }, ({ params }) => {
      const { x, y } = service.buffer;
      if (params[0] === 1 && y === this.term.rows - 1 && x >= this.term.cols - 1) params[0] = 2;
      return false;
    });
    // REP repeats a whole cluster, and a cluster can be made as long as one likes.
    core.registerCsiHandler({ final: 'b' }, () => {
      const { lines, ybase, x, y } = service.buffer;
      const clusters = lines.get(ybase + y)._combined;
      return [x - 1, x - 2].some(
        (column) => (clusters[column]?.length ?? 0) > MAX_CLUSTER_LENGTH || MARK_FIRST.test(clusters[column] ?? ''),
      );
    });
    // xterm loops over these counts, so one stray number could hold up every pane for minutes.
    for (const final of 'STLMIZb') {
      core.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0]!, 'STLM'.includes(final) ? this.term.rows : MAX_REPEAT);
        return false;
      });
    }
  }
}

/** xterm leaves the red and green of an earlier true colour beside a palette index. */
function withoutStaleBits(word: number): number {
  return (word & style.COLOUR_MODE) === style.RGB ? word : word & ~0xffff00;
}

function underlineOf(ext: number): number {
  // All bits set is how xterm writes "the default colour" (SGR 59).
  const colour = (ext & style.COLOUR) === style.COLOUR ? 0 : withoutStaleBits(ext & style.COLOUR);
  return colour | (ext & style.UNDERLINE_STYLE || 1 << style.UNDERLINE_SHIFT);
}
