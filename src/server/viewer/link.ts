import { closeSync } from 'node:fs';
import type { Socket } from 'node:net';
import * as z from 'zod/mini';
import { terminalId } from '../../base/terminal-id.ts';
import { LEAVE_VIEW } from '../../protocol/terminal-modes.ts';
import { type Arrival, encodeFrame, type ServerFrame } from '../../protocol/wire.ts';
import { FdWriter } from '../../pty/fd-writer.ts';
import type { Output } from '../../pty/outer-terminal.ts';
import { openTty, readTty } from '../../pty/tty.ts';
import type { Size } from '../../pty/types.ts';

const MAX_SIZE: Size = { cols: 1000, rows: 500 };

const size = { cols: z.int().check(z.gte(1)), rows: z.int().check(z.gte(1)) };
const refusal = z.object({ crew: z.string(), reason: z.string() });
export const terminalSchema = z.object({
  ...size,
  device: z.optional(z.object({ path: z.string(), id: z.string() })),
  arrival: z.optional(z.object({ need: z.optional(z.string()), refusal: z.optional(refusal) })),
});
const frameSchema = z.union([
  z.object({ input: z.string() }),
  z.object({ resize: z.object(size) }),
  z.object({ leave: z.literal(true) }),
]);

interface LinkEvents {
  input(bytes: Buffer): void;
  resize(size: Size): void;
  drain(): void;
  leave(): void;
}

/** Reads and writes a viewer's terminal: directly if the server can open the device, else through the `crew` command. */
export class TerminalLink implements Output {
  size: Size;
  readonly arrival: Arrival | undefined;
  #events: LinkEvents | undefined;
  #direct: { writer: FdWriter; close(): void } | undefined;
  #wantsToLeave = false;

  constructor(
    private readonly socket: Socket,
    private readonly terminal: z.infer<typeof terminalSchema>,
  ) {
    this.size = bounded(terminal);
    this.arrival = terminal.arrival;
  }

  get backlog(): number {
    return this.#direct?.writer.backlog ?? this.socket.writableLength;
  }

  open(events: LinkEvents): void {
    this.#events = events;
    this.#direct = this.terminal.device && openDevice(this.terminal.device, events);
    this.socket.on('close', () => events.leave());
    this.#send({ opened: this.#direct ? 'direct' : 'relay' });
    if (this.#wantsToLeave || this.socket.destroyed) queueMicrotask(() => events.leave());
  }

  write(text: string): void {
    if (this.#direct) this.#direct.writer.write(text);
    else if (text && this.#events) this.#send({ output: text }, () => this.backlog === 0 && this.#events?.drain());
  }

  receive(value: unknown): void {
    const frame = frameSchema.parse(value);
    if ('input' in frame) this.#events?.input(Buffer.from(frame.input, 'base64'));
    else if ('resize' in frame) {
      this.size = bounded(frame.resize);
      this.#events?.resize(this.size);
    } else {
      this.#wantsToLeave = true;
      this.#events?.leave();
    }
  }

  close(): void {
    this.#events = undefined;
    // The command restores the terminal itself, unless it was killed outright.
    if (this.socket.destroyed) this.#direct?.writer.write(LEAVE_VIEW);
    this.#direct?.close();
  }

  #send(frame: ServerFrame, onWritten?: () => void): void {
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

function bounded({ cols, rows }: Size): Size {
  return { cols: Math.max(2, Math.min(cols, MAX_SIZE.cols)), rows: Math.min(rows, MAX_SIZE.rows) };
}
