// A command's standard input and output.

import { fstatSync, readSync, writeSync } from 'node:fs';
import { CrewError, codeOf, exitCodeOf } from '../protocol/errors.ts';
import { formatBytes } from '../protocol/limits.ts';
import { plainText } from '../protocol/text.ts';
import { decodeText } from './files.ts';

export function hasTerminal(): boolean {
  const { isatty } = process.getBuiltinModule('node:tty');
  return isatty(0) && isatty(1);
}

/** Avoids process.stdin, which is slow to load. */
export function readStdin(limit: number): string {
  const chunks: Buffer[] = [];
  const chunk = Buffer.allocUnsafe(64 * 1024);
  for (let size = 0; size <= limit; ) {
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return decodeText(Buffer.concat(chunks));
    chunks.push(Buffer.from(chunk.subarray(0, length)));
    size += length;
  }
  throw new CrewError(`Standard input is over the limit of ${formatBytes(limit)}. Put it in a file, and name that.`);
}

/** Prints without control characters, so that no output can control a terminal. A Buffer stays exact for a pipe or a file. */
export function print(text: string | Buffer): void {
  const isExact = typeof text !== 'string' && !fstatSync(1).isCharacterDevice();
  // A carriage return that ends a line does no harm, and without it a patch would not apply.
  write(1, isExact ? text : text.toString().split('\r\n').map(plainText).join('\r\n'));
}

export function warn(text: string): void {
  write(2, `${plainText(text)}\n`);
}

/** Avoids process.stdout, whose loading would add a tenth to a quick command's time. */
function write(fd: number, text: string | Buffer): void {
  try {
    for (let rest = Buffer.from(text); rest.length > 0; ) rest = rest.subarray(whenReady(() => writeSync(fd, rest)));
  } catch (error) {
    // A reader such as `head` may have seen enough.
    process.exit(codeOf(error) === 'EPIPE' ? undefined : exitCodeOf(error));
  }
}

/** Another program may have made a descriptor non-blocking. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
