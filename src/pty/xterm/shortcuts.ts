// Quicker ways through xterm's commonest work. A property test shows that each leaves the same cells as xterm's own.
import { COLOUR, PALETTE_256, RGB, WIDTH_SHIFT } from '../style.ts';
import { type Core, LINE_WORDS, type Line, NARROW, type Params } from './core.ts';

type Erase = (line: Line, from: number) => void;

export function addShortcuts(core: Core): void {
  const erase = eraserOf(core);
  eraseAtOnce(core, erase);
  scrollInPlace(core, erase);
  styleInPlace(core);
}

/** Erases to the end of a line by copying a row that is blank, in the current background. */
function eraserOf({ _inputHandler: handler }: Core): Erase {
  let blank = new Uint32Array(0);
  return ({ _data: cells }, from) => {
    const bg = handler._curAttrData.bg & COLOUR;
    if (blank.length !== cells.length || blank[2] !== bg) {
      if (blank.length !== cells.length) blank = new Uint32Array(cells.length);
      for (let word = 0; word < blank.length; word += LINE_WORDS) {
        blank[word] = NARROW;
        blank[word + 2] = bg;
      }
    }
    cells.set(from ? blank.subarray(from * LINE_WORDS) : blank, from * LINE_WORDS);
  };
}

/** xterm erases cell by cell. */
function eraseAtOnce({ _bufferService: service, _inputHandler: handler }: Core, erase: Erase): void {
  const eraseCells = handler._eraseInBufferLine.bind(handler);
  handler._eraseInBufferLine = (y, from, to, endsWrap, isSelective) => {
    const line = service.buffer.lines.get(service.buffer.ybase + y);
    const cutsWide = from > 0 && line._data[(from - 1) * LINE_WORDS]! >> WIDTH_SHIFT === 2;
    if (isSelective || cutsWide || to !== line.length) return eraseCells(y, from, to, endsWrap, isSelective);
    erase(line, from);
    if (endsWrap) line.isWrapped = false;
  };
}

/** Where the row that scrolls off is not kept, xterm makes a new one. The old one can be used again. */
function scrollInPlace(core: Core, erase: Erase): void {
  const { _bufferService: service, _inputHandler: handler } = core;

  /** Erases row `from` and moves it to `to`, past the rows between them. */
  function rotate(from: number, to: number, wrapped = false): void {
    const { buffer, cols } = service;
    const { lines, ybase } = buffer;
    let line = lines.get(ybase + from);
    const step = to > from ? 1 : -1;
    // The rows are in a ring, and its own methods divide for each one.
    const { _array: ring, maxLength } = lines;
    for (let y = from, at = lines._getCyclicIndex(ybase + from); y !== to; y += step) {
      const next = at + step === maxLength ? 0 : at + step < 0 ? maxLength - 1 : at + step;
      ring[at] = ring[next]!;
      at = next;
    }
    // Lines of the alternate screen stay as long as they were when it narrows.
    if (line.length !== cols) line = buffer.getBlankLine(handler._eraseAttrData());
    erase(line, 0);
    line._combined = {};
    line._extendedAttrs = {};
    line.isWrapped = wrapped;
    lines.set(ybase + to, line);
    handler._dirtyRowTracker.markRangeDirty(from, to);
  }

  const scroll = service.scroll.bind(service);
  service.scroll = (attributes, wrapped) => {
    const { buffer } = service;
    const isKept = buffer === service.buffers.normal && buffer.scrollTop === 0;
    if (isKept || buffer.lines.get(buffer.ybase + buffer.scrollTop).length !== service.cols)
      scroll(attributes, wrapped);
    else rotate(buffer.scrollTop, buffer.scrollBottom, wrapped);
  };

  const shiftLines = (isInsert: boolean) => (params: Params) => {
    handler._restrictCursor();
    const { y, scrollTop, scrollBottom } = service.buffer;
    if (y < scrollTop || y > scrollBottom) return true;
    for (let count = params.params[0] || 1; count > 0; count--)
      isInsert ? rotate(scrollBottom, y) : rotate(y, scrollBottom);
    service.buffer.x = 0;
    return true;
  };
  core.registerCsiHandler({ final: 'L' }, shiftLines(true));
  core.registerCsiHandler({ final: 'M' }, shiftLines(false));
}

/** xterm makes new objects for each reset and each colour. */
function styleInPlace({ _inputHandler: handler }: Core): void {
  const reset = handler._processSGR0.bind(handler);
  handler._processSGR0 = (pen) => {
    if (pen.extended._ext || pen.extended._urlId) reset(pen);
    else pen.fg = pen.bg = 0;
  };

  const takeColour = handler._extractColor.bind(handler);
  handler._extractColor = (sequence, at, pen) => {
    const { params, length, _subParamsLength } = sequence;
    const taken = params[at + 1] === 5 ? 2 : params[at + 1] === 2 ? 4 : length;
    if (at + taken >= length || params[at] === 58 || _subParamsLength > 0) return takeColour(sequence, at, pen);
    const last = params[at + taken]! & 0xff;
    const colour =
      taken === 2
        ? PALETTE_256 | last
        : RGB | ((params[at + 2]! & 0xff) << 16) | ((params[at + 3]! & 0xff) << 8) | last;
    if (params[at] === 38) pen.fg = (pen.fg & ~COLOUR) | colour;
    else pen.bg = (pen.bg & ~COLOUR) | colour;
    return taken;
  };
}
