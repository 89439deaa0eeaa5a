import { StringDecoder } from 'node:string_decoder';
import { WIDTH_SHIFT } from '../style.ts';
import { type Core, type CsiHandler, GROUND, HAS_EXTENDED, LINE_WORDS, NARROW } from './core.ts';

const ESC = 0x1b;
/** xterm's join state after a narrow character that nothing but a mark would join. */
const AFTER_NARROW = 2;
/** The join state's kind of character, and the one kind that takes any character after it. */
const KIND = 0xf << 3;
const PREPEND = 1 << 3;
/** xterm takes care of greater parameters. */
const MAX_PARAMETER = 99_999;

/** Characters on their way to xterm's own printing. */
const codes = new Uint32Array(256);

/**
 * Parses what nearly all output consists of straight from its bytes: text, controls, and whole CSI sequences of plain
 * numbers. xterm would decode it twice and look each character up in two tables. The rest goes to xterm's parser.
 */
export class DirectParser {
  readonly #core: Core;
  // xterm's own decoder drops a character that is split after a 0x80 byte, such as a dash or a joiner.
  readonly #utf8 = new StringDecoder();
  #mayBeMidCharacter = false;
  /** xterm's lists of CSI handlers, which it keeps in a hash table. */
  readonly #handlers = new Array<CsiHandler[] | undefined>(0x80);

  constructor(core: Core) {
    this.#core = core;
  }

  parse(bytes: Uint8Array): void {
    const parser = this.#core._inputHandler._parser;
    for (let at = 0; at < bytes.length; ) {
      const byte = bytes[at]!;
      let next = at;
      if (parser.currentState === GROUND && !this.#mayBeMidCharacter) {
        if (byte === ESC) next = this.#sequence(bytes, at);
        else if (byte < 0x20) next = this.#control(byte, at);
        else next = this.#fillCells(bytes, at);
        if (next === at && byte >= 0x20) next = this.#print(bytes, at);
      }
      at = next > at ? next : this.#passOn(bytes, at);
    }
  }

  get #isPlain(): boolean {
    const { _inputHandler, _charsetService, coreService } = this.#core;
    return !(_inputHandler._curAttrData.bg & HAS_EXTENDED || _charsetService.charset || coreService.modes.insertMode);
  }

  // Each of these returns the offset after what it has taken, which may be nothing.

  #control(byte: number, at: number): number {
    const parser = this.#core._inputHandler._parser;
    const execute = parser._executeHandlers[byte];
    if (!execute) return at;
    execute();
    parser.precedingJoinState = 0;
    return at + 1;
  }

  #sequence(bytes: Uint8Array, start: number): number {
    if (start + 2 >= bytes.length || bytes[start + 1] !== 0x5b) return start;
    const parser = this.#core._inputHandler._parser;
    const params = parser._params;
    const prefix = bytes[start + 2] === 0x3f ? 0x3f : 0;
    params.reset();
    for (let at = start + (prefix ? 3 : 2), value = 0; at < bytes.length && value <= MAX_PARAMETER; at++) {
      const byte = bytes[at]!;
      if (byte >= 0x30 && byte <= 0x39) {
        value = value * 10 + byte - 0x30;
        continue;
      }
      params.addParam(value);
      value = 0;
      if (byte === 0x3b) continue;
      if (byte < 0x40 || byte > 0x7e) break;
      const slot = prefix ? byte : byte - 0x40;
      this.#handlers[slot] ??= parser._csiHandlers[(prefix << 8) | byte];
      const handlers = this.#handlers[slot];
      if (!handlers) break;
      for (let index = handlers.length - 1; index >= 0 && !handlers[index]!(params); ) index--;
      parser.precedingJoinState = 0;
      return at + 1;
    }
    return start;
  }

  /** ASCII and boxes that fit in the row need nothing from the Unicode tables. */
  #fillCells(bytes: Uint8Array, start: number): number {
    const { _inputHandler: handler, _bufferService: service } = this.#core;
    if (!this.#isPlain || (handler._parser.precedingJoinState & KIND) === PREPEND) return start;
    const { fg, bg } = handler._curAttrData;
    const { buffer, cols } = service;
    const cells = buffer.lines.get(buffer.ybase + buffer.y)._data;
    let { x } = buffer;
    let at = start;
    // Overwriting half of a wide character needs a repair, which is left to xterm.
    if (x > 0 && cells[(x - 1) * LINE_WORDS]! >> WIDTH_SHIFT === 2) return start;
    for (let word = x * LINE_WORDS; x < cols && at < bytes.length; x++, word += LINE_WORDS) {
      let code = bytes[at]!;
      if (code < 0x20 || cells[word]! >> WIDTH_SHIFT !== 1) break;
      if (code < 0x7f) at++;
      else {
        code = characterAt(bytes, at);
        if (code < 0x2500 || code > 0x259f) break;
        at += 3;
      }
      cells[word] = code | NARROW;
      cells[word + 1] = fg;
      cells[word + 2] = bg;
    }
    if (at === start) return start;
    buffer.x = x;
    handler._parser.precedingJoinState = AFTER_NARROW;
    handler._dirtyRowTracker.markDirty(buffer.y);
    if (x < cols && cells[x * LINE_WORDS] === 0) cells.set([NARROW, fg, bg], x * LINE_WORDS);
    return at;
  }

  /** Has xterm print characters, up to the next that `#fillCells` is likely to take. */
  #print(bytes: Uint8Array, start: number): number {
    // Without autowrap, what xterm does at the end of a row depends on where the text is divided.
    if (!this.#core.coreService.decPrivateModes.wraparound) return start;
    const least = this.#isPlain ? 0x80 : 0x20;
    let at = start;
    let count = 0;
    do {
      const code = characterAt(bytes, at);
      if (!code) break;
      codes[count++] = code;
      at += code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    } while (at < bytes.length && bytes[at]! >= least && count < codes.length);
    if (count > 0) this.#core._inputHandler.print(codes, 0, count);
    return at;
  }

  /** Gives xterm's parser all up to the next escape. */
  #passOn(bytes: Uint8Array, start: number): number {
    const next = bytes.indexOf(ESC, start + 1);
    const end = next < 0 ? bytes.length : next;
    const piece = bytes.subarray(start, end);
    this.#mayBeMidCharacter = next < 0 && bytes[end - 1]! >= 0x80;
    this.#core._inputHandler.parse(this.#mayBeMidCharacter ? this.#utf8.write(piece) : this.#utf8.end(piece));
    return end;
  }
}

/** The code point that begins here. 0 for DEL, a C1 control, a byte order mark, and UTF-8 that is wrong or cut off. */
function characterAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at]!;
  if (lead < 0x7f) return lead;
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || at + length > bytes.length) return 0;
  let code = lead & (0x7f >> length);
  for (let index = 1; index < length; index++) {
    const byte = bytes[at + index]!;
    if (byte >> 6 !== 2) return 0;
    code = (code << 6) | (byte & 0x3f);
  }
  const least = length === 2 ? 0xa0 : length === 3 ? 0x800 : 0x10000;
  return code < least || code > 0x10ffff || code >> 11 === 0xd800 >> 11 || code === 0xfeff ? 0 : code;
}
