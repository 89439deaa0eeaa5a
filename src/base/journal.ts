import {
  closeSync,
  fdatasyncSync,
  ftruncateSync,
  linkSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { CrewError } from '../protocol/errors.ts';

/** An append-only file of JSON lines with one writer. The first line holds the format's version. */
export class Journal<Entry> {
  readonly #path: string;
  readonly #header: string;
  #fd: number;
  #size = 0;

  /** Opens the journal and replays it. A last line that a crash cut short is dropped. */
  constructor(path: string, version: number, replay: (entry: Entry) => void) {
    this.#path = path;
    this.#header = toLines([{ version }]);
    this.#fd = openSync(path, 'a', 0o600);
    const bytes = readFileSync(path);
    this.#size = bytes.lastIndexOf('\n') + 1;
    if (this.#size < bytes.length) ftruncateSync(this.#fd, this.#size);
    if (this.#size === 0) this.#write(this.#header);

    const lines = bytes.toString('utf8', 0, bytes.lastIndexOf('\n') + 1).split('\n');
    for (const [index, line] of lines.entries()) {
      if (!line.trim()) continue;
      const value = parseLine(path, line, index + 1);
      if (index > 0) replay(value as Entry);
      else if ((value as { version?: number }).version !== version) {
        throw new CrewError(`${path} was written by a newer crew. Upgrade crew to open it.`, 'unreachable');
      }
    }
  }

  get size(): number {
    return this.#size;
  }

  /** The entries are on disk when this returns. If it throws, none of them is. */
  append(entries: Entry[]): void {
    this.#write(toLines(entries));
  }

  /** Keeps the file under another name and begins a new one with these entries, so that opening stays quick. */
  rotate(archivePath: string, entries: Entry[]): void {
    const text = this.#header + toLines(entries);
    linkSync(this.#path, archivePath);
    try {
      writeFileAtomic.sync(this.#path, text, { mode: 0o600 });
    } catch (error) {
      // On a full disk, each try would leave one more archive of the same messages.
      rmSync(archivePath);
      throw error;
    }
    closeSync(this.#fd);
    this.#fd = openSync(this.#path, 'a');
    this.#size = Buffer.byteLength(text);
  }

  close(): void {
    closeSync(this.#fd);
  }

  #write(text: string): void {
    try {
      writeFileSync(this.#fd, text);
      fdatasyncSync(this.#fd);
    } catch (error) {
      // Half a line left by a full disk would spoil the next one too.
      ftruncateSync(this.#fd, this.#size);
      throw error;
    }
    this.#size += Buffer.byteLength(text);
  }
}

function toLines(values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

function parseLine(path: string, line: string, number: number): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new CrewError(`Line ${number} of ${path} is damaged. Mend or delete that line.`, 'unreachable');
  }
}
