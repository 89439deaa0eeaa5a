import { deflateRaw, inflateRawSync } from 'node:zlib';

export const CHUNK_BYTES = 32 * 1024;
export const CHUNK_LINES = 256;
/** With the limit in lines, this bounds a history whose lines are very long. */
const BYTES_PER_LINE = 1024;
/** Compressing waits this long, because a flood drops most chunks before then. */
const PACK_DELAY_MS = 500;

/** Whole lines of text with their colours, which read correctly from a terminal's default state. */
export class Chunk {
  readonly lines: number;
  readonly size: number;
  #bytes: Uint8Array;
  #state: 'plain' | 'packing' | 'packed' = 'plain';

  constructor(bytes: Uint8Array, lines: number) {
    this.#bytes = bytes;
    this.size = bytes.length;
    this.lines = lines;
  }

  get ansi(): Uint8Array {
    return this.#state === 'packed' ? inflateRawSync(this.#bytes) : this.#bytes;
  }

  get text(): string {
    return stripAnsi(new TextDecoder().decode(this.ansi));
  }

  async pack(): Promise<void> {
    if (this.#state !== 'plain') return;
    this.#state = 'packing';
    const packed = await new Promise<Buffer | null>((resolve) =>
      deflateRaw(this.#bytes, { level: 1 }, (error, bytes) => resolve(error ? null : bytes)),
    );
    if (!packed) return;
    // A copy, since zlib's result is a view of a larger buffer.
    this.#bytes = new Uint8Array(packed);
    this.#state = 'packed';
  }
}

/** The lines that left the emulator, unwrapped and compressed: a tenth of the memory that cells would take. */
export class History {
  readonly #maxLines: number;
  #chunks: Chunk[] = [];
  #open = '';
  #openLines = 0;
  #lines = 0;
  #bytes = 0;
  #packTimer: NodeJS.Timeout | undefined;

  constructor(maxLines: number) {
    this.#maxLines = maxLines;
  }

  addRow(ansi: string, endsLine: boolean): void {
    this.#open += ansi;
    if (endsLine) this.#openLines++;
    const isFull = this.#openLines >= CHUNK_LINES || this.#open.length >= CHUNK_BYTES;
    if (isFull && (endsLine || this.#open.length >= 2 * CHUNK_BYTES)) this.#seal();
  }

  addChunk(chunk: Chunk): void {
    this.#seal();
    this.#push(chunk);
  }

  /** Everything as it is now; later output does not change it. `tail` is appended to the last chunk. */
  snapshot(tail = ''): Chunk[] {
    return [...this.#chunks, new Chunk(Buffer.from(this.#open + tail), this.#openLines)];
  }

  clear(): void {
    clearTimeout(this.#packTimer);
    this.#packTimer = undefined;
    this.#chunks = [];
    this.#open = '';
    this.#openLines = this.#lines = this.#bytes = 0;
  }

  #seal(): void {
    if (this.#open) this.#push(new Chunk(Buffer.from(this.#open), this.#openLines));
    this.#open = '';
    this.#openLines = 0;
  }

  #push(chunk: Chunk): void {
    this.#chunks.push(chunk);
    this.#lines += chunk.lines;
    this.#bytes += chunk.size;
    for (let oldest = this.#chunks[0]; oldest; oldest = this.#chunks[0]) {
      if (this.#lines - oldest.lines < this.#maxLines && this.#bytes <= this.#maxLines * BYTES_PER_LINE) break;
      this.#chunks.shift();
      this.#lines -= oldest.lines;
      this.#bytes -= oldest.size;
    }
    if (this.#packTimer) this.#packTimer.refresh();
    else this.#packTimer = setTimeout(() => this.#pack(), PACK_DELAY_MS).unref();
  }

  async #pack(): Promise<void> {
    for (const chunk of [...this.#chunks]) await chunk.pack();
  }
}

/** History holds only SGR, erase-to-end and link sequences. */
function stripAnsi(ansi: string): string {
  return ansi.replace(/\x1b\[[\d;:]*[mK]|\x1b\]8;;[^\x1b]*\x1b\\|[\r\ufeff]/g, '');
}
