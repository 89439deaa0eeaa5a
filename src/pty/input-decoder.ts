import { StringDecoder } from 'node:string_decoder';
import { decodeCharacter, decodeSequence } from './decode-key.ts';
import { ALT, characterOf, keyEvent, SHIFT } from './keys.ts';
import { decodeMouse } from './mouse.ts';
import type { InputEvent, Key } from './types.ts';

export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';
/** A lone ESC is the Escape key unless more follows this soon. */
const ESCAPE_WAIT_MS = 30;
/** A longer beginning is almost surely a sequence in transit. */
const SEQUENCE_WAIT_MS = 300;
const PASTE_WAIT_MS = 3000;
const MAX_PASTE_LENGTH = 16 * 1024 * 1024;

const TEXT = /[^\x00-\x1f\x7f]+/y;
const OLD_MOUSE = /\x1b\[M(.)(.)(.)/sy;
const CONSOLE_F_KEY = /\x1b\[\[([A-E])/y;
// `$` ends a key of rxvt, but is an intermediate in a mode report.
const CSI = /\x1b\[(?:([\d;]+)(\$)(?!y)|([0-?]*)[ -/]*([@-~]))/y;
const SS3 = /\x1bO(\d?)([@-~])/y;
const STRING = /\x1b(?:\](\d[^\x07\x1b]*)|P[>!\d][^\x1b]*)(?:\x07|\x1b\\)/y;
const UNFINISHED =
  /\x1b(?:\[M.{0,2}|\[\[|\[[0-?]{0,64}[ -/]?|O\d?|\](?:\d[^\x07\x1b]{0,512}\x1b?)?|P(?:[>!\d][^\x1b]{0,512}\x1b?)?)?$/sy;

/** Turns a terminal's bytes into events, however the reads split them. */
export class InputDecoder {
  readonly #utf8 = new StringDecoder();
  #pending = '';
  #paste: string | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly emit: (event: InputEvent) => void) {}

  write(bytes: Uint8Array): void {
    clearTimeout(this.#timer);
    this.#pending += this.#utf8.write(bytes);
    this.#decode(false);
    if (this.#paste === undefined && !this.#pending) return;
    const wait = /^\x1b+$/.test(this.#pending) ? ESCAPE_WAIT_MS : SEQUENCE_WAIT_MS;
    const timer = setTimeout(
      // Timers run before reads, so after a busy moment the rest may be waiting: let it be read first.
      () => setImmediate(() => this.#timer === timer && this.#decode(true)),
      this.#paste === undefined ? wait : PASTE_WAIT_MS,
    );
    this.#timer = timer;
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#pending = '';
    this.#paste = undefined;
  }

  #decode(isFinal: boolean): void {
    const input = this.#pending;
    let at = 0;
    while (at < input.length || (isFinal && this.#paste !== undefined)) {
      const wasPasting = this.#paste !== undefined;
      const length = wasPasting ? this.#readPaste(input, at, isFinal) : this.#readEvent(input, at, isFinal, 0);
      if (length === 0) break;
      at += length;
    }
    this.#pending = input.slice(at);
  }

  #readPaste(input: string, at: number, isFinal: boolean): number {
    const end = input.indexOf(PASTE_END, at);
    // The last few characters may be the beginning of the end marker.
    const upTo = end >= 0 ? end : Math.max(at, input.length - (isFinal ? 0 : PASTE_END.length - 1));
    if (this.#paste!.length <= MAX_PASTE_LENGTH) this.#paste += input.slice(at, upTo);
    if (end < 0 && !isFinal) return upTo - at;
    const text = this.#paste!;
    this.#paste = undefined;
    if (text.length > MAX_PASTE_LENGTH) this.emit({ type: 'refused', reason: 'A paste is limited to 16 MiB.' });
    else this.emit({ type: 'paste', text });
    return upTo - at + (end >= 0 ? PASTE_END.length : 0);
  }

  /** Emits the event at `at` and returns its length, or 0 when more input must come first. */
  #readEvent(input: string, at: number, isFinal: boolean, mods: number): number {
    const match = (pattern: RegExp) => {
      pattern.lastIndex = at;
      return pattern.exec(input);
    };
    const text = mods ? null : match(TEXT);
    if (text) {
      this.emit({ type: 'text', text: text[0] });
      return text[0].length;
    }
    if (input[at] === '\x1b') {
      if (!isFinal && match(UNFINISHED)) return 0;
      const length = this.#readSequence(match, mods);
      if (length > 0) return length;
      // ESC before a key means Alt. Two in a row are Escape twice, unless the second begins an arrow or the like.
      const isAlt = input[at + 1] !== '\x1b' || /^(?:\[[\d;]*[A-H~]|O[A-S])/.test(input.slice(at + 2, at + 12));
      if (!isFinal && /^\x1b\x1b(?:\[[\d;]{0,8}|O)?$/.test(input.slice(at, at + 13))) return 0;
      if (!mods && isAlt && at + 1 < input.length) return 1 + this.#readEvent(input, at + 1, true, ALT);
    }
    const character = String.fromCodePoint(input.codePointAt(at)!);
    this.#emitKey(decodeCharacter(character), mods);
    return character.length;
  }

  #readSequence(match: (pattern: RegExp) => RegExpExecArray | null, mods: number): number {
    const mouse = match(OLD_MOUSE);
    if (mouse) {
      const [code = 0, x = 0, y = 0] = mouse.slice(1).map((character) => character.charCodeAt(0) - 32);
      this.emit({ type: 'mouse', ...decodeMouse(code, x, y, false) });
      return mouse[0].length;
    }
    const fKey = match(CONSOLE_F_KEY);
    if (fKey) this.#emitKey({ code: `f${'ABCDE'.indexOf(fKey[1]!) + 1}`, mods: 0 }, mods);
    const csi = fKey ? null : match(CSI);
    if (csi) this.#readCsi(csi[1] ?? csi[3]!, csi[2] ?? csi[4]!, mods);
    const ss3 = match(SS3);
    if (ss3) this.#emitKey(ss3[2] === 'M' ? decodeCharacter('\r') : decodeSequence(`1;${ss3[1]}`, ss3[2]!), mods);
    const string = match(STRING);
    const colour = /^(1[012]|4;\d+);(rgba?:[\da-f/]+)$/i.exec(string?.[1] ?? '');
    if (colour) this.emit({ type: 'colour', slot: colour[1]!, value: colour[2]! });
    return (fKey ?? csi ?? ss3 ?? string)?.[0].length ?? 0;
  }

  #readCsi(params: string, final: string, mods: number): void {
    const mouse = /^<(\d+);(\d+);(\d+)$/.exec(params);
    if (mouse && 'Mm'.includes(final)) {
      const [code = 0, x = 0, y = 0] = mouse.slice(1).map(Number);
      this.emit({ type: 'mouse', ...decodeMouse(code, x, y, final === 'm') });
    } else if (params === '200' && final === '~') this.#paste = '';
    else if (params === '' && 'IO'.includes(final)) this.emit({ type: 'focus', focused: final === 'I' });
    else this.#emitKey(decodeSequence(params, final), mods);
  }

  #emitKey(key: Key | undefined, extraMods: number): void {
    if (!key) return;
    const mods = key.mods | extraMods;
    const text = mods & ~SHIFT || (mods && key.code === 'space') ? undefined : characterOf(key);
    this.emit(text ? { type: 'text', text } : keyEvent({ ...key, mods }));
  }
}
