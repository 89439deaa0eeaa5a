import { CHUNK_BYTES, CHUNK_LINES } from './chunk.ts';
import type { Emulator } from './emulator.ts';
import { PlainLines } from './plain-lines.ts';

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
  /** The whole lines in `#held`. */
  #lines: PlainLines | undefined;
  /** The line that was parsed last has not ended. */
  #isMidLine = true;
  /** One line has scrolled plainly, so the cursor is at the start of a new row. */
  #canSkip = false;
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

  /** Takes one read, of at most 64 KiB. A late one is long only because it has waited. */
  write(bytes: Buffer, isLate = false): void {
    this.#burst = bytes.length >= FULL_READ_BYTES && !isLate ? this.#burst + bytes.length : this.#burst >> 1;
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

    this.#lines ??= new PlainLines(this.#emulator.size.cols, this.#emulator.keptLines);
    const isPlain = this.#lines.scan(this.#held, this.#length);
    const { passing, ends } = this.#lines;
    if (!isPlain) this.flush();
    else if (passing >= CHUNK_LINES || (passing > 0 && ends[passing - 1]! >= CHUNK_BYTES))
      this.#skip(this.#held, this.#lines);
  }

  /** Brings the emulator up to date. */
  flush(): void {
    this.#ticks = 0;
    if (!this.#held) return;
    if (this.#lines?.passing) this.#skip(this.#held, this.#lines);
    const bytes = this.#held.subarray(0, this.#length);
    this.#length = 0;
    this.#lines = undefined;
    if (this.#isSkipping) this.#emulator.endSkipping();
    this.#isSkipping = this.#canSkip = false;
    this.#pass(bytes);
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#timer = this.#held = undefined;
    this.#burst = 0;
  }

  #skip(held: Buffer, lines: PlainLines): void {
    const { xterm } = this.#emulator;
    const { passing, ends } = lines;
    const end = ends[passing - 1]!;
    let line = 0;
    let start = 0;
    for (; !this.#canSkip && line < passing; start = ends[line++]!) {
      this.#canSkip = xterm.isScrollingPlainly;
      xterm.parse(held.subarray(start, ends[line]));
    }
    if (line < passing) {
      if (!this.#isSkipping) this.#emulator.beginSkipping();
      this.#isSkipping = true;
      this.#emulator.skip(held.toString('latin1', start, end), passing - line);
    }
    held.copyWithin(0, end, this.#length);
    this.#length -= end;
    lines.dropPassing();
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
