import {
  chmodSync,
  chownSync,
  closeSync,
  constants,
  fstatSync,
  linkSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  type WriteFileOptions,
  writeFileSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { formatBytes, LIMITS } from '../protocol/limits.ts';
import { attempt } from './attempt.ts';

/** The bytes of a regular file of bounded size, or undefined when there is no such file. */
export function readBounded(path: string, maxBytes: number): Buffer | undefined {
  let fd: number;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new CrewError(`Cannot read ${path} (${codeOf(error)}). Check what it is and who may read it.`);
  }
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new CrewError(`${path} is not a regular file. Move it away.`);
    if (stats.size > maxBytes) throw new CrewError(`${path} is over the limit of ${formatBytes(maxBytes)}.`);
    const bytes = Buffer.allocUnsafe(stats.size);
    return bytes.subarray(0, readSync(fd, bytes));
  } finally {
    closeSync(fd);
  }
}

/** Up to `length` bytes of a file as text. A negative `start` counts from the end. Empty when it cannot be read. */
export function readPart(path: string, start: number, length: number): string {
  const fd = attempt(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  if (fd === undefined) return '';
  const bytes = Buffer.allocUnsafe(length);
  const read = attempt(() =>
    readSync(fd, bytes, { position: start < 0 ? Math.max(0, fstatSync(fd).size + start) : start }),
  );
  closeSync(fd);
  return bytes.toString('utf8', 0, read ?? 0);
}

/** A folder's entries, and none when there is no such folder. */
export function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

/** Neither follows a link nor waits at a named pipe. */
export function openToAppend(path: string): number {
  const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;
  return openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
}

/** A reader sees the old content or the new. A link at the path is replaced, not followed. */
export function replaceFile(path: string, content: string | Buffer, options?: WriteFileOptions): void {
  viaTempFile(renameSync, path, content, options);
}

/** Replaces a file that people edit too. A link to it stays a link, and it keeps its owner and mode. */
export function saveFile(path: string, content: string | Buffer): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const place: typeof linkSync = (temp, to) => {
    // Only root may give a file away, and some file systems have no owners or modes.
    if (old) attempt(() => chownSync(temp, old.uid, old.gid));
    if (old) attempt(() => chmodSync(temp, old.mode));
    renameSync(temp, to);
  };
  viaTempFile(place, old ? realpathSync(path) : path, content, { mode: old?.mode, flush: true });
}

/** The file appears whole or not at all, even on a full disk. Throws EEXIST when there is one already. */
export function createFile(path: string, content: string | Buffer, options?: WriteFileOptions): void {
  viaTempFile(linkSync, path, content, options);
}

function viaTempFile(place: typeof linkSync, path: string, content: string | Buffer, options?: WriteFileOptions): void {
  const temp = `${dirname(path)}/.${basename(path)}.${process.pid}.draft`;
  // A killed process with the same id may have left this file, as a hard link to the file that it made.
  rmSync(temp, { force: true });
  try {
    writeFileSync(temp, content, options);
    place(temp, path);
  } finally {
    rmSync(temp, { force: true });
  }
}

/** UTF-8 text without its byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** A file that people edit, with its line ends as LF. Undefined when there is none. */
export function readText(path: string): string | undefined {
  const bytes = readBounded(path, LIMITS.textFileBytes);
  return bytes && toText(bytes, path);
}

export function toText(bytes: Uint8Array, source: string): string {
  if (bytes.includes(0)) throw new CrewError(`${source} is not UTF-8 text. Save it as UTF-8.`);
  return decodeText(bytes).replace(/\r\n?/g, '\n');
}
