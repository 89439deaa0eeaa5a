import { constants, openSync } from 'node:fs';
import type { SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';

/** Shared by every terminal: a reader uses or copies the bytes before it returns. */
const buffer = Buffer.allocUnsafeSlow(64 * 1024);

/** Reads a terminal without a stream's allocation and buffering for each read. */
export function readTty(fd: number, onData: (bytes: Buffer) => void): ReadStream {
  const callback = (length: number) => {
    onData(buffer.subarray(0, length));
    return true;
  };
  const stream = new ReadStream(fd, { onread: { buffer, callback } } as SocketConstructorOpts);
  // EIO is how a terminal says that its other side has closed; `close` follows.
  stream.on('error', () => {});
  return stream.resume();
}

/** Opens a terminal without making it this process's controlling terminal, and without ever blocking on it. */
export function openTty(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK);
}
