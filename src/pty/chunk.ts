import { deflateRawSync, inflateRawSync } from 'node:zlib';

export const CHUNK_BYTES = 32 * 1024;
export const CHUNK_LINES = 256;

/**
 * Whole lines of text with their colours, which read correctly from a terminal's default state. The bytes are kept as a
 * Latin-1 string: V8 compacts its own heap and gives memory back, where malloc keeps what Buffers have fragmented.
 */
export class Chunk {
  readonly lines: number;
  readonly size: number;
  #bytes: string;
  #isCompressed = false;

  constructor(latin1: string, lines: number) {
    this.#bytes = latin1;
    this.size = latin1.length;
    this.lines = lines;
  }

  static of(ansi: string, lines: number): Chunk {
    return new Chunk(Buffer.from(ansi).toString('latin1'), lines);
  }

  get ansi(): Buffer {
    const bytes = Buffer.from(this.#bytes, 'latin1');
    return this.#isCompressed ? inflateRawSync(bytes) : bytes;
  }

  /** History holds only SGR, erase-to-end and link sequences. */
  get text(): string {
    return this.ansi.toString().replace(/\x1b\[[\d;:]*[mK]|\x1b\]8;;[^\x1b]*\x1b\\|[\r\ufeff]/g, '');
  }

  compress(): void {
    if (!this.#isCompressed) this.#bytes = deflateRawSync(this.ansi, { level: 1 }).toString('latin1');
    this.#isCompressed = true;
  }
}
