import { CHUNK_BYTES, CHUNK_LINES } from './chunk.ts';
import type { Emulator } from './emulator.ts';
import { endOfPlainLine, NOT_PLAIN } from './plain-lines.ts';

const LF = 0x0a;
/** A read this large means that the program writes faster than we read. */
const FULL_READ_BYTES = 2048;
/** This much in such reads, one after another, is a flood. */
const FLOOD_BYTES = 32 * 1024;
const HELD_BYTES = 256 * 1024;
const TICK_MS = 4;
/** A flood that goes on reaches the screen at least this often. */
const MAX_TICKS = 12;

/**
 * Passes output to the emulator at once, except in a flood. Then it holds back as many plain lines as the emulator
 * keeps, and those before them, which would only scroll past, go to history unparsed. Each read takes a few
 * microseconds, which matters: the kernel buffers so little that the program waits through any longer pause.
 */
export class Flood {
  readonly #emulator: Emulator;
  readonly #parse: (bytes: Buffer) => void;
  #held: Buffer | undefined;
  #length = 0;
  /** Where each whole line in `#held` ends. */
  #ends: number[] = [];
  /** The line that was parsed last has not ended. */
  #isMidLine = true;
  #isSkipping = false;
  #timer: NodeJS.Timeout | undefined;
  #ticks = 0;
  #burst = 0;
  #recentBytes = 0;

  constructor(emulator: Emulator, parse: (bytes: Buffer) => void) {
    this.#emulator = emulator;
    this.#parse = parse;
  }

  get isOn(): boolean {
    return this.#held !== undefined;
  }

  /** Takes one read, of at most 64 KiB. */
  write(bytes: Buffer): void {
    this.#burst = bytes.length >= FULL_READ_BYTES ? this.#burst + bytes.length : this.#burst >> 1;
    if (this.isOn || this.#burst >= FLOOD_BYTES) this.#hold(bytes);
    else this.#pass(bytes);
  }

  #hold(bytes: Buffer): void {
    this.#held ??= Buffer.allocUnsafeSlow(HELD_BYTES);
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    this.#recentBytes += bytes.length;
    if (this.#length + bytes.length > HELD_BYTES) this.flush();
    const start = this.#isMidLine ? bytes.indexOf(LF) + 1 || bytes.length : 0;
    this.#pass(bytes.subarray(0, start));
    this.#length += bytes.copy(this.#held, this.#length, start);

    let end = endOfPlainLine(this.#held, this.#ends.at(-1) ?? 0, this.#length);
    for (; end > 0; end = endOfPlainLine(this.#held, end, this.#length)) this.#ends.push(end);
    const skippable = this.#skippableLines;
    if (end === NOT_PLAIN) this.flush();
    else if (skippable >= CHUNK_LINES || (skippable > 0 && this.#ends[skippable - 1]! >= CHUNK_BYTES))
      this.#skip(this.#held);
  }

  /** Brings the emulator up to date. */
  flush(): void {
    this.#ticks = 0;
    if (!this.#held) return;
    if (this.#skippableLines > 0) this.#skip(this.#held);
    const bytes = this.#held.subarray(0, this.#length);
    this.#length = 0;
    this.#ends = [];
    if (this.#isSkipping) this.#emulator.endSkipping();
    this.#isSkipping = false;
    this.#pass(bytes);
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#timer = this.#held = undefined;
    this.#burst = 0;
  }

  get #skippableLines(): number {
    return this.#ends.length - this.#emulator.keptLines;
  }

  #skip(held: Buffer): void {
    const { xterm } = this.#emulator;
    const skippable = this.#skippableLines;
    const end = this.#ends[skippable - 1]!;
    let line = 0;
    let start = 0;
    let isReady = this.#isSkipping;
    // Once one line has scrolled plainly, the cursor is at the start of a new row.
    for (; !isReady && line < skippable; start = this.#ends[line++]!) {
      isReady = xterm.isScrollingPlainly;
      xterm.parse(held.subarray(start, this.#ends[line]));
    }
    if (line < skippable) {
      if (!this.#isSkipping) this.#emulator.beginSkipping();
      this.#isSkipping = true;
      this.#emulator.skip(held.toString('latin1', start, end), skippable - line);
    }
    held.copyWithin(0, end, this.#length);
    this.#length -= end;
    this.#ends = this.#ends.slice(skippable).map((offset) => offset - end);
  }

  #pass(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.#isMidLine = bytes[bytes.length - 1] !== LF;
    this.#parse(bytes);
  }

  #tick(): void {
    const hasEnded = this.#recentBytes < FULL_READ_BYTES;
    this.#recentBytes = 0;
    if (hasEnded || ++this.#ticks >= MAX_TICKS) this.flush();
    if (hasEnded) this.dispose();
  }
}
