import { readlinkSync } from 'node:fs';
import type { Socket } from 'node:net';
import { attempt } from '../../base/attempt.ts';
import { terminalId } from '../../base/terminal-id.ts';
import type { OnFrame } from '../../project/ask-server.ts';
import { LEAVE_VIEW } from '../../protocol/terminal-modes.ts';
import { encodeFrame, type Request, type TerminalSize, type ViewerFrame } from '../../protocol/wire.ts';

/** After a signal, the server gets this long to stop painting before we restore the terminal regardless. */
const LEAVE_WAIT_MS = 1000;
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGTSTP'] as const;

/** Our terminal, lent to one server after another, and given back as it was however that ends. */
export class LentTerminal {
  isLeaving = false;
  #server: Socket | undefined;
  #offered = size();
  /** A server has switched the terminal to the alternate screen, where it stays between servers. */
  #isInView = false;

  constructor() {
    const { stdin, stdout } = process;
    // A terminal that has gone, as when SSH drops, fails every call.
    for (const stream of [stdin, stdout]) stream.on('error', () => {});
    for (const signal of SIGNALS) process.on(signal, () => this.#leave());
    process.on('exit', () => this.restore());
    stdout.on('resize', () => this.#send({ resize: size() }));
    stdin
      .pause()
      .on('data', (bytes: Buffer) => this.#send({ input: bytes.toString('base64') }))
      .on('end', () => this.#leave())
      .setRawMode(true);
  }

  /** The server that was last offered the terminal has taken it. */
  get isInUse(): boolean {
    return this.#server !== undefined;
  }

  /** Ends the loan to the last server, and describes the terminal to the next. */
  offer(): NonNullable<Request['terminal']> {
    this.#server = undefined;
    this.#offered = size();
    return { ...this.#offered, device: device() };
  }

  readonly onFrame: OnFrame = (frame, socket) => {
    if ('output' in frame) process.stdout.write(frame.output);
    if (!('opened' in frame)) return;
    this.#server = socket;
    this.#isInView = true;
    const now = size();
    if (now.cols !== this.#offered.cols || now.rows !== this.#offered.rows) this.#send({ resize: now });
    if (frame.opened === 'relay') process.stdin.resume();
    else process.stdin.pause();
  };

  restore(): void {
    if (this.#isInView) process.stdout.write(LEAVE_VIEW);
    this.#isInView = false;
    this.#server = undefined;
    process.stdin.setRawMode(false).pause();
  }

  #leave(): void {
    if (!this.#server) process.exit(1);
    this.isLeaving = true;
    this.#send({ leave: true });
    setTimeout(() => process.exit(1), LEAVE_WAIT_MS).unref();
  }

  #send(frame: ViewerFrame): void {
    if (this.#server?.writable) this.#server.write(encodeFrame(frame));
  }
}

function size(): TerminalSize {
  return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

/** Where the server can open this terminal itself. Without /proc, or with CREW_RELAY set, we relay its bytes. */
function device(): { path: string; id: string } | undefined {
  return attempt(() => {
    const id = terminalId(0);
    const path = readlinkSync('/proc/self/fd/0');
    return id === terminalId(1) && path !== '/dev/tty' && !process.env.CREW_RELAY ? { path, id } : undefined;
  });
}
