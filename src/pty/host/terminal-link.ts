import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { terminalId } from '../../base/terminal-id.ts';
import { LEAVE_VIEW } from '../../protocol/terminal-modes.ts';
import { type DisplayFrame, encodeFrame, type Loan } from '../../protocol/wire.ts';
import { FdWriter } from '../fd-writer.ts';
import type { Output } from '../outer-terminal.ts';
import { openTty, readTty } from '../tty.ts';

interface LinkEvents {
  input(bytes: Buffer): void;
  drain(): void;
  leave(): void;
}

/** Reads and writes a viewer's terminal: directly if the host can open the device, else through the `crew` command. */
export class TerminalLink implements Output {
  readonly #direct: { writer: FdWriter; close(): void } | undefined;
  #isOpen = true;

  constructor(
    private readonly socket: Socket,
    { device }: Loan,
    private readonly events: LinkEvents,
  ) {
    const leave = () => this.#isOpen && events.leave();
    this.#direct = device && openDevice(device, { ...events, leave });
    socket.on('close', leave);
    this.#send({ opened: this.#direct ? 'direct' : 'relay' });
  }

  get backlog(): number {
    return this.#direct?.writer.backlog ?? this.socket.writableLength;
  }

  write(text: string): void {
    if (this.#direct) this.#direct.writer.write(text);
    else if (text) this.#send({ output: text }, () => this.backlog === 0 && this.events.drain());
  }

  close(): void {
    this.#isOpen = false;
    // The command restores the terminal itself, unless it was killed outright.
    if (this.socket.destroyed) this.#direct?.writer.write(LEAVE_VIEW);
    this.#direct?.close();
    this.socket.end();
  }

  #send(frame: DisplayFrame, onWritten?: () => void): void {
    if (this.socket.writable) this.socket.write(encodeFrame(frame), onWritten);
  }
}

/** Reading and writing the terminal here saves two trips through another process for every key. */
function openDevice({ path, id }: { path: string; id: string }, events: LinkEvents) {
  const opened: number[] = [];
  try {
    const fd = openTty(path);
    opened.push(fd);
    // In another container, the same path is a different terminal.
    if (terminalId(fd) !== id) throw new Error('Not the same terminal.');
    // libuv reads through a descriptor of its own, so `fd` must still be closed here.
    const stream = readTty(fd, (bytes) => events.input(bytes)).on('close', () => events.leave());
    const writer = new FdWriter(fd);
    writer.onDrain = () => events.drain();
    const close = () => {
      writer.close();
      stream.destroy();
      closeSync(fd);
    };
    return { writer, close };
  } catch {
    for (const fd of opened) closeSync(fd);
    return undefined;
  }
}
