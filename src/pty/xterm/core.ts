// xterm's private fields, which only this folder and xterm.ts use. The version is pinned; test/pty covers each use.
import type { Terminal } from '@xterm/headless';

export const HAS_CONTENT = 0x3fffff;
export const HAS_EXTENDED = 0x10000000;
/** A cell is its content, foreground and background. */
export const LINE_WORDS = 3;

type Extended = { _ext: number; _urlId: number };
type Attributes = { fg: number; bg: number; extended: Extended };
type Print = (codes: Uint32Array, start: number, end: number) => void;

export interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  length: number;
  isWrapped: boolean;
  getTrimmedLength(): number;
  fill(cell: unknown): void;
}

interface Rows extends Record<'x' | 'y' | 'ybase' | 'savedX' | 'savedY' | 'scrollTop' | 'scrollBottom', number> {
  lines: { get(y: number): Line; set(y: number, line: Line): void; isFull: boolean; maxLength: number };
  getNullCell(erase: Attributes): unknown;
}

export interface Core {
  _bufferService: {
    cols: number;
    rows: number;
    buffer: Rows;
    buffers: { normal: Rows; alt: Rows };
    onResize(listener: () => void): void;
    scroll(erase: Attributes, wrapped?: boolean): void;
  };
  _inputHandler: {
    parse(data: string | Uint8Array): void;
    print: Print;
    _eraseAttrData(): Attributes;
    _curAttrData: Attributes;
    _parser: { currentState: number; precedingJoinState: number; reset(): void; setPrintHandler(print: Print): void };
    _dirtyRowTracker: {
      start: number;
      end: number;
      clearRange(): void;
      markDirty(y: number): void;
      markRangeDirty(first: number, last: number): void;
    };
  };
  _oscLinkService: { registerLink(link: { uri: string }): number; addLineToLink(): void };
  _charsetService: { charset: unknown };
  coreMouseService: { activeEncoding: string };
  coreService: {
    isCursorHidden: boolean;
    modes: { insertMode: boolean };
    decPrivateModes: {
      cursorStyle?: 'block' | 'underline' | 'bar';
      cursorBlink?: boolean;
      synchronizedOutput: boolean;
    };
  };
  registerCsiHandler(id: { final: string }, handler: (params: { params: Int32Array }) => boolean): void;
}

export const coreOf = (term: Terminal): Core => (term as unknown as { _core: Core })._core;
