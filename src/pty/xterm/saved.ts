// A screen as the sequences that draw it again, so that a host with another version of xterm can restore it.
import { Grid } from '../grid.ts';
import { rowAnsi } from '../row-ansi.ts';
import { CELL_WORDS, COLOUR } from '../style.ts';
import type { Xterm } from '../xterm.ts';
import { coreOf } from './core.ts';

const MOUSE_MODES = { none: 0, x10: 9, vt200: 1000, drag: 1002, any: 1003 };

export interface SavedScreen {
  /** The normal screen with its scrollback, and then the alternate screen if that is shown. */
  buffers: { ansi: string; continuedRows: number[] }[];
  modes: string;
  /** No sequence can put the cursor past the last column, where it waits to wrap. */
  x: number;
}

/** False in the middle of a sequence, a link or a run of line-drawing characters, which a saved screen cannot hold. */
export function isBetweenSequences({ term }: Xterm): boolean {
  const { _inputHandler: handler, _charsetService: charsets } = coreOf(term);
  return handler._parser.currentState === 0 && !handler._curAttrData.extended._urlId && !charsets.charset;
}

export function saveScreen(xterm: Xterm, title: string): SavedScreen {
  const { term, cursor } = xterm;
  const { x, y, scrollTop, scrollBottom } = coreOf(term)._bufferService.buffer;
  const { modes } = term;
  const switches = [
    [1, modes.applicationCursorKeysMode],
    [6, modes.originMode],
    [7, modes.wraparoundMode],
    [25, cursor.visible],
    [45, modes.reverseWraparoundMode],
    [66, modes.applicationKeypadMode],
    [MOUSE_MODES[modes.mouseTrackingMode], true],
    [1004, modes.sendFocusMode],
    [1006, xterm.hasSgrMouse],
    [2004, modes.bracketedPasteMode],
    [2026, xterm.isSynchronizing],
  ];
  const sequences = [
    `\x1b[${scrollTop + 1};${scrollBottom + 1}r`,
    ...switches.map(([mode, isOn]) => `\x1b[?${mode}${isOn ? 'h' : 'l'}`),
    modes.insertMode ? '\x1b[4h' : '',
    cursor.shape ? `\x1b[${cursor.shape} q` : '',
    `\x1b[${y + 1 - (modes.originMode ? scrollTop : 0)}H`,
    `\x1b]2;${title}\x07`,
    xterm.pen,
  ];
  const shown = term.buffer.active.type === 'alternate' ? (['normal', 'active'] as const) : (['normal'] as const);
  return { buffers: shown.map((which) => saveBuffer(xterm, which)), modes: sequences.join(''), x };
}

export function restoreScreen(xterm: Xterm, { buffers, modes, x }: SavedScreen): void {
  const service = coreOf(xterm.term)._bufferService;
  for (const { ansi, continuedRows } of buffers) {
    xterm.parse(ansi);
    for (const row of continuedRows) service.buffer.lines.get(row).isWrapped = true;
  }
  xterm.parse(modes);
  service.buffer.x = x;
}

function saveBuffer(xterm: Xterm, which: 'normal' | 'active'): SavedScreen['buffers'][number] {
  const { cols, rows } = xterm.term;
  const { buffers, buffer: active } = coreOf(xterm.term)._bufferService;
  const { lines, ybase, savedX, savedY } = which === 'normal' ? buffers.normal : active;
  const grid = new Grid({ cols, rows: 1 });
  const numbers = Array.from({ length: ybase + rows }, (_, row) => row);
  const ansiOf = (row: number) =>
    rowAnsi({ grid, length: drawnLength(grid, xterm.readRow(row, grid, which).length), wraps: false });
  const text = numbers.map(ansiOf).join('');
  const enter = which === 'normal' ? '' : '\x1b[?47h\x1b[H';
  const saveCursor = `\x1b[${Math.max(0, savedY - ybase) + 1};${savedX + 1}H\x1b7`;
  return {
    ansi: enter + text.slice(0, -'\r\n'.length) + saveCursor,
    continuedRows: numbers.filter((row) => lines.get(row).isWrapped),
  };
}

/** Erased cells at the end of a row are drawn as spaces, unless one erasure would make them all. */
function drawnLength({ words, cols }: Grid, length: number): number {
  const ground = words[(cols - 1) * CELL_WORDS + 2]! & COLOUR;
  const isErased = (at: number) => !words[at + 1] && words[at + 2] === ground && !words[at + 3];
  let end = cols;
  while (end > length && isErased((end - 1) * CELL_WORDS)) end--;
  return end;
}
