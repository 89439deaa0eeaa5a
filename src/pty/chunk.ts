import { deflateRawSync, inflateRawSync } from 'node:zlib';

export const CHUNK_BYTES = 32 * 1024;
export const CHUNK_LINES = 256;
/** A packed chunk begins with its lines, its size and whether it is compressed. */
const HEADER_BYTES = 9;

/**
 * Whole lines of text with their colours, which read correctly from a terminal's default state. The bytes are kept as a
 * Latin-1 string: V8 compacts its own heap and gives memory back, where malloc keeps what Buffers have fragmented.
 */
export class Chunk {
  readonly lines: number;
  readonly size: number;
  #bytes: string;
  #isCompressed: boolean;

  constructor(latin1: string, lines: number, size = latin1.length, isCompressed = false) {
    this.#bytes = latin1;
    this.#isCompressed = isCompressed;
    this.size = size;
    this.lines = lines;
  }

  static of(ansi: string, lines: number): Chunk {
    return new Chunk(Buffer.from(ansi).toString('latin1'), lines);
  }

  static unpack(packed: Buffer): Chunk {
    const bytes = packed.toString('latin1', HEADER_BYTES);
    return new Chunk(bytes, packed.readUInt32LE(0), packed.readUInt32LE(4), packed[8] === 1);
  }

  /** The chunk as bytes, for another process. */
  pack(): Buffer {
    const packed = Buffer.allocUnsafe(HEADER_BYTES + this.#bytes.length);
    packed.writeUInt32LE(this.lines, 0);
    packed.writeUInt32LE(this.size, 4);
    packed[8] = Number(this.#isCompressed);
    packed.write(this.#bytes, HEADER_BYTES, 'latin1');
    return packed;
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
