/** A read this large means that the program writes faster than we read. */
const FULL_READ_BYTES = 2048;
/** This much in such reads, one after another, is a flood. */
const FLOOD_BYTES = 32 * 1024;
const BATCH_BYTES = 256 * 1024;
const TICK_MS = 4;
/** A flood that goes on is passed on at least this often. */
const MAX_TICKS = 10;
const MAX_SPARES = 4;

const spares: Buffer[] = [];

/** Passes output on at once, except in a flood: the kernel gives 4 KB a read, and skipping lines needs many together. */
export class Batcher {
  readonly #consume: (bytes: Buffer) => void;
  #batch: Buffer | undefined;
  #length = 0;
  #timer: NodeJS.Timeout | undefined;
  #ticks = 0;
  #burst = 0;
  #recentBytes = 0;

  constructor(consume: (bytes: Buffer) => void) {
    this.#consume = consume;
  }

  write(bytes: Buffer): void {
    this.#burst = bytes.length >= FULL_READ_BYTES ? this.#burst + bytes.length : this.#burst >> 1;
    if (!this.#batch && this.#burst < FLOOD_BYTES) {
      this.#consume(bytes);
      return;
    }
    this.#batch ??= spares.pop() ?? Buffer.allocUnsafeSlow(BATCH_BYTES);
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    if (this.#length + bytes.length > BATCH_BYTES) this.flush();
    this.#batch.set(bytes, this.#length);
    this.#length += bytes.length;
    this.#recentBytes += bytes.length;
  }

  flush(): void {
    const length = this.#length;
    this.#length = this.#ticks = 0;
    if (this.#batch && length > 0) this.#consume(this.#batch.subarray(0, length));
  }

  dispose(): void {
    clearInterval(this.#timer);
    if (this.#batch && spares.length < MAX_SPARES) spares.push(this.#batch);
    this.#timer = this.#batch = undefined;
    this.#length = this.#burst = 0;
  }

  #tick(): void {
    const hasEnded = this.#recentBytes < FULL_READ_BYTES;
    this.#recentBytes = 0;
    if (hasEnded || ++this.#ticks >= MAX_TICKS) this.flush();
    if (hasEnded) this.dispose();
  }
}
