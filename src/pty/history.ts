import { CHUNK_BYTES, CHUNK_LINES, Chunk } from './chunk.ts';
import { cancelCompression, compressLater } from './compressor.ts';

/** With the limit in lines, this bounds a history whose lines are very long. */
const BYTES_PER_LINE = 1024;

/** The lines that left the emulator, unwrapped and compressed: a tenth of the memory that cells would take. */
export class History {
  #chunks: Chunk[] = [];
  #open = '';
  #openLines = 0;
  #lines = 0;
  #bytes = 0;

  constructor(private readonly maxLines: number) {}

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

  /** The history as it is now, with `tail` appended. Later output does not change the result. */
  snapshot(tail: string): Chunk[] {
    return [...this.#chunks, Chunk.of(this.#open + tail, this.#openLines)];
  }

  clear(): void {
    this.#chunks.forEach(cancelCompression);
    this.#chunks = [];
    this.#open = '';
    this.#openLines = this.#lines = this.#bytes = 0;
  }

  #seal(): void {
    if (this.#open) this.#push(Chunk.of(this.#open, this.#openLines));
    this.#open = '';
    this.#openLines = 0;
  }

  #push(chunk: Chunk): void {
    this.#chunks.push(chunk);
    compressLater(chunk);
    this.#lines += chunk.lines;
    this.#bytes += chunk.size;
    for (let oldest = this.#chunks[0]; oldest; oldest = this.#chunks[0]) {
      if (this.#lines - oldest.lines < this.maxLines && this.#bytes <= this.maxLines * BYTES_PER_LINE) break;
      this.#chunks.shift();
      cancelCompression(oldest);
      this.#lines -= oldest.lines;
      this.#bytes -= oldest.size;
    }
  }
}
