// Quicker ways through xterm's commonest work. A property test shows that each leaves the same cells as xterm's own.
import { WIDTH_SHIFT } from '../style.ts';
import { type Core, HAS_EXTENDED, LINE_WORDS } from './core.ts';

const NARROW = 1 << WIDTH_SHIFT;
/** xterm's join state after a narrow character that nothing but a mark would join. */
const AFTER_NARROW = 2;

export function addShortcuts(core: Core): void {
  printDirectly(core);
  scrollInPlace(core);
}

/** xterm asks its Unicode tables about every character. ASCII and boxes that fit in the row need no asking. */
function printDirectly(core: Core): void {
  const { _inputHandler: handler, _bufferService: service } = core;
  const { _parser: parser } = handler;
  parser.setPrintHandler((codes, start, end) => {
    const { fg, bg } = handler._curAttrData;
    const isPlain = !(bg & HAS_EXTENDED || core._charsetService.charset || core.coreService.modes.insertMode);
    let at = start;
    while (isPlain && at < end && parser.precedingJoinState <= AFTER_NARROW) {
      const { buffer, cols } = service;
      const cells = buffer.lines.get(buffer.ybase + buffer.y)._data;
      let word = buffer.x * LINE_WORDS;
      if (word > 0 && cells[word - LINE_WORDS]! >> WIDTH_SHIFT === 2) break;
      const first = at;
      // Overwriting half of a wide character needs a repair, which is left to xterm.
      for (const last = Math.min(end, at + cols - buffer.x); at < last; at++, word += LINE_WORDS) {
        const code = codes[at]!;
        if ((code > 0x7e && (code < 0x2500 || code > 0x259f)) || cells[word]! >> WIDTH_SHIFT !== 1) break;
        cells[word] = code | NARROW;
        cells[word + 1] = fg;
        cells[word + 2] = bg;
      }
      if (at === first) break;
      buffer.x += at - first;
      parser.precedingJoinState = AFTER_NARROW;
      handler._dirtyRowTracker.markDirty(buffer.y);
      if (buffer.x < cols && cells[word] === 0) cells.set([NARROW, fg, bg], word);
      // xterm wraps the line.
      if (at < end && buffer.x === cols) handler.print(codes, at, ++at);
    }
    if (at < end) handler.print(codes, at, end);
  });
}

/** Where the row that scrolls off is not kept, xterm makes a new one. The old one can be used again. */
function scrollInPlace({ _bufferService: service, _inputHandler: handler }: Core): void {
  const scroll = service.scroll.bind(service);
  service.scroll = (erase, wrapped = false) => {
    const { buffer } = service;
    const { lines, ybase, scrollTop, scrollBottom } = buffer;
    const line = lines.get(ybase + scrollTop);
    // Lines of the alternate screen stay as long as they were when it narrows.
    if (line.length !== service.cols || (buffer === service.buffers.normal && scrollTop === 0)) {
      scroll(erase, wrapped);
      return;
    }
    for (let y = ybase + scrollTop; y < ybase + scrollBottom; y++) lines.set(y, lines.get(y + 1));
    line.fill(buffer.getNullCell(erase));
    line.isWrapped = wrapped;
    lines.set(ybase + scrollBottom, line);
    handler._dirtyRowTracker.markRangeDirty(scrollTop, scrollBottom);
  };
}
