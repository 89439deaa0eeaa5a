// Follows a growing file of lines, also across a rotation.
import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { watchFile } from '../../base/watch-file.ts';
import { OFFICE_LIMITS } from '../../protocol/office.ts';

interface Place {
  inode: number;
  offset: number;
}

/** Passes on the last lines of a growing file, and then each new line, until the signal aborts. */
export function followLines(path: string, onLines: (lines: string[]) => void, signal: AbortSignal): void {
  let place: Place | undefined;
  const read = () => {
    const now = readFrom(path, place);
    // After a rotation, the file that was being read has another name.
    const older = place && now?.place.inode === place.inode ? undefined : readFrom(`${path}.old`, place);
    place = (now ?? older)?.place;
    const lines = [...(older?.lines ?? []), ...(now?.lines ?? [])];
    if (lines.length > 0) onLines(lines);
  };
  signal.addEventListener('abort', watchFile(path, read));
  read();
}

/** The whole lines after a place. A line that is still being written is left for the next read. */
function readFrom(path: string, place: Place | undefined): { lines: string[]; place: Place } | undefined {
  let fd: number | undefined;
  try {
    // A repository may bring a link or a pipe by this name.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
    const { ino: inode, size } = fstatSync(fd);
    const known = place?.inode === inode && place.offset <= size ? place.offset : 0;
    const start = Math.max(known, size - OFFICE_LIMITS.fileBytes);
    const bytes = Buffer.alloc(size - start);
    readSync(fd, bytes, { position: start });
    const end = bytes.lastIndexOf('\n') + 1;
    return { lines: bytes.toString('utf8', 0, end).split('\n').slice(0, -1), place: { inode, offset: start + end } };
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
