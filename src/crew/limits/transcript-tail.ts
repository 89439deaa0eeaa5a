import { attempt } from '../../base/attempt.ts';
import { readPart } from '../../base/files.ts';

/** The record of an error is short, and among the last. */
const TAIL_BYTES = 128 * 1024;

/** The last records of a transcript, from this time on. None when it cannot be read. */
export function recordsSince(path: string, since: number): unknown[] {
  const lines = readPart(path, -TAIL_BYTES, TAIL_BYTES).split('\n');
  // The first line is cut off, and the last may be unfinished.
  return lines
    .map((line) => attempt(() => JSON.parse(line)))
    .filter((record) => Date.parse(record?.timestamp) >= since);
}
