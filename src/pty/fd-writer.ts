import { writeSync } from 'node:fs';

const FIRST_RETRY_MS = 1;
/** How often a write is tried while the reader is stopped. Node cannot wait for a terminal to become writable. */
const LAST_RETRY_MS = 128;

/** Writes to a non-blocking terminal at once, and keeps in order what it will not take yet. */
export class FdWriter {
  /** Called when a backlog has been written. */
  onDrain: () => void = () => {};
  #queue: Buffer[] = [];
  #backlog = 0;
  #delay = FIRST_RETRY_MS;
  #timer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(private readonly fd: number) {}

  /** Bytes that wait to be written. */
  get backlog(): number {
    return this.#backlog;
  }

  write(data: string | Buffer): void {
    if (this.#isClosed || data.length === 0) return;
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    this.#queue.push(bytes);
    this.#backlog += bytes.length;
    if (!this.#timer) this.#flush();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#queue = [];
    this.#backlog = 0;
  }

  #flush(): void {
    try {
      for (let bytes = this.#queue[0]; bytes; bytes = this.#queue[0]) {
        const written = writeSync(this.fd, bytes);
        this.#backlog -= written;
        this.#delay = FIRST_RETRY_MS;
        if (written === bytes.length) this.#queue.shift();
        else this.#queue[0] = bytes.subarray(written);
      }
    } catch (error) {
      // Any other error means that the terminal is gone, which its reader reports.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') this.close();
      else this.#retryLater();
    }
  }

  #retryLater(): void {
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#flush();
      if (this.#backlog === 0) this.onDrain();
    }, this.#delay);
    this.#delay = Math.min(this.#delay * 2, LAST_RETRY_MS);
  }
}
