/** This much output within one window is a flood. */
const FLOOD_BYTES = 24 * 1024;
const WINDOW_MS = 8;
const BATCH_BYTES = 256 * 1024;

/** Passes output on at once, except in a flood: the kernel gives 4 KB a read, and skipping lines needs many together. */
export class Batcher {
  readonly #consume: (bytes: Uint8Array) => void;
  #batch: Buffer | undefined;
  #length = 0;
  #timer: NodeJS.Timeout | undefined;
  #windowStart = 0;
  #windowBytes = 0;

  constructor(consume: (bytes: Uint8Array) => void) {
    this.#consume = consume;
  }

  write(bytes: Uint8Array): void {
    if (!this.#batch && !this.#isFlood(bytes.length)) {
      this.#consume(bytes);
      return;
    }
    this.#batch ??= Buffer.allocUnsafeSlow(BATCH_BYTES);
    this.#timer ??= setInterval(() => this.#tick(), WINDOW_MS);
    if (this.#length + bytes.length > BATCH_BYTES) this.flush();
    this.#batch.set(bytes, this.#length);
    this.#length += bytes.length;
    this.#windowBytes += bytes.length;
  }

  flush(): void {
    const length = this.#length;
    this.#length = 0;
    if (this.#batch && length > 0) this.#consume(this.#batch.subarray(0, length));
  }

  dispose(): void {
    clearInterval(this.#timer);
    this.#timer = this.#batch = undefined;
    this.#length = 0;
  }

  #isFlood(length: number): boolean {
    const now = performance.now();
    if (now - this.#windowStart > WINDOW_MS) {
      this.#windowStart = now;
      this.#windowBytes = 0;
    }
    this.#windowBytes += length;
    return this.#windowBytes > FLOOD_BYTES;
  }

  #tick(): void {
    const hasEnded = this.#windowBytes === 0;
    this.#windowBytes = 0;
    this.flush();
    if (hasEnded) this.dispose();
  }
}
