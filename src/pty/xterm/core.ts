// xterm's private fields, which only this folder and xterm.ts use. The version is pinned; test/pty covers each use.
import type { Terminal } from '@xterm/headless';
import { WIDTH_SHIFT } from '../style.ts';

export const HAS_CONTENT = 0x3fffff;
export const HAS_EXTENDED = 0x10000000;
/** A cell is its content, foreground and background. */
export const LINE_WORDS = 3;
/** The content of an empty cell, and the width of a narrow one. */
export const NARROW = 1 << WIDTH_SHIFT;
/** The parser's state between sequences. */
export const GROUND = 0;

type Extended = { _ext: number; _urlId: number };
type Attributes = { fg: number; bg: number; extended: Extended };
export type CsiHandler = (params: Params) => boolean;

export interface Params {
  params: Int32Array;
  length: number;
  _subParamsLength: number;
  reset(): void;
  addParam(value: number): void;
}

export interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  length: number;
  isWrapped: boolean;
  getTrimmedLength(): number;
}

interface Rows extends Record<'x' | 'y' | 'ybase' | 'savedX' | 'savedY' | 'scrollTop' | 'scrollBottom', number> {
  lines: {
    get(y: number): Line;
    set(y: number, line: Line): void;
    isFull: boolean;
    maxLength: number;
    _array: Line[];
    _getCyclicIndex(y: number): number;
  };
  getBlankLine(erase: Attributes): Line;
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
    print(codes: Uint32Array, start: number, end: number): void;
    _eraseInBufferLine(y: number, from: number, to: number, endsWrap?: boolean, isSelective?: boolean): void;
    _processSGR0(pen: Attributes): void;
    _extractColor(params: Params, at: number, pen: Attributes): number;
    _restrictCursor(): void;
    _eraseAttrData(): Attributes;
    _curAttrData: Attributes;
    _parser: {
      currentState: number;
      precedingJoinState: number;
      _params: Params;
      _csiHandlers: Record<number, CsiHandler[] | undefined>;
      _executeHandlers: Record<number, (() => void) | undefined>;
      reset(): void;
    };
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
      wraparound: boolean;
    };
  };
  registerCsiHandler(id: { final: string }, handler: CsiHandler): void;
}

export const coreOf = (term: Terminal): Core => (term as unknown as { _core: Core })._core;
