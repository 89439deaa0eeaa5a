import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  linkSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { CrewError } from '../protocol/errors.ts';
import { openToAppend, readBounded, replaceFile } from './files.ts';
import { checked, type Format, isKnownVersion, migrated, type Schema, versionOf } from './stored.ts';

const HEADER = /^\{"version":(\d+)\b/;

/** An append-only file of JSON lines with one writer. The first line holds the version, which is 1 if it does not. */
export class Journal<Entry> {
  readonly #path: string;
  readonly #schema: Schema<Entry>;
  readonly #format: Format;
  readonly #header: string;
  #size: number;

  /** Makes the file fit to append to: drops a last line that a crash cut short, and migrates an older version. */
  constructor(path: string, schema: Schema<Entry>, format: Format = {}) {
    this.#path = path;
    this.#schema = schema;
    this.#format = format;
    this.#header = `{"version":${versionOf(format)}}\n`;
    const { bytes, version } = this.#load();
    this.#size = bytes.lastIndexOf('\n') + 1;
    if (this.#size < bytes.length) truncateSync(path, this.#size);
    if (this.#size > 0 && version < versionOf(format)) this.#replace(this.read());
  }

  get size(): number {
    return this.#size;
  }

  /** Oldest first. Only the lines that `isWanted` picks are parsed. */
  read(isWanted: (line: string, fromEnd: number) => boolean = () => true): Entry[] {
    const { bytes, version } = this.#load();
    const lines = bytes.toString().split('\n').slice(0, -1);
    return lines.flatMap((line, index) => {
      if (!line.trim() || (index === 0 && HEADER.test(line)) || !isWanted(line, lines.length - index)) return [];
      try {
        return [checked(this.#schema, migrated(JSON.parse(line), version, this.#format))];
      } catch {
        if (this.#format.isDisposable) return [];
        throw new CrewError(`Line ${index + 1} of ${this.#path} is damaged. Fix or delete that line.`, 'unreachable');
      }
    });
  }

  /** The entries are on disk when this returns. If it throws, none of them is. */
  append(entries: Entry[]): void {
    const fd = openToAppend(this.#path);
    const { size } = fstatSync(fd);
    try {
      const text = (size === 0 ? this.#header : '') + this.#toLines(entries);
      writeFileSync(fd, text);
      if (!this.#format.isDisposable) fdatasyncSync(fd);
      this.#size = size + Buffer.byteLength(text);
    } catch (error) {
      // Half a line, left by a full disk, would damage the next line too.
      if (size > 0) ftruncateSync(fd, size);
      else rmSync(this.#path);
      throw error;
    } finally {
      closeSync(fd);
    }
  }

  /** Keeps the file under another name and begins a new one with these entries, so that opening stays quick. */
  rotate(archivePath: string, entries: Entry[]): void {
    rmSync(archivePath, { force: true });
    linkSync(this.#path, archivePath);
    try {
      this.#replace(entries);
    } catch (error) {
      // On a full disk, each try would leave one more archive of the same messages.
      rmSync(archivePath);
      throw error;
    }
  }

  #load(): { bytes: Buffer; version: number } {
    const bytes = readBounded(this.#path, Infinity) ?? Buffer.alloc(0);
    const version = Number(HEADER.exec(bytes.toString('utf8', 0, 32))?.[1] ?? 1);
    if (isKnownVersion(version, this.#format)) return { bytes, version };
    throw new CrewError(`${this.#path} was written by a newer crew. Upgrade crew to open it.`, 'unreachable');
  }

  #replace(entries: Entry[]): void {
    const text = this.#header + this.#toLines(entries);
    replaceFile(this.#path, text, { mode: 0o600, flush: true });
    this.#size = Buffer.byteLength(text);
  }

  #toLines(entries: Entry[]): string {
    return entries.map((entry) => `${JSON.stringify(checked(this.#schema, entry))}\n`).join('');
  }
}
