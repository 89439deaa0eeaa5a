import { readlinkSync } from 'node:fs';
import type { Socket } from 'node:net';
import { attempt } from '../../base/attempt.ts';
import { terminalId } from '../../base/terminal-id.ts';
import type { OnFrame } from '../../project/ask-server.ts';
import { LEAVE_VIEW } from '../../protocol/terminal-modes.ts';
import {
  type DisplayFrame,
  encodeFrame,
  type Loan,
  type Request,
  readFrames,
  type TerminalSize,
  type ViewerFrame,
} from '../../protocol/wire.ts';

/** After a signal, the host gets this long to stop painting before we restore the terminal regardless. */
const LEAVE_WAIT_MS = 1000;
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGTSTP'] as const;

/** Our terminal, lent to one terminal host after another, and given back as it was however that ends. */
export class LentTerminal {
  isLeaving = false;
  #server: Socket | undefined;
  #host: { socket: Socket; pid: number } | undefined;
  #id = '';
  /** A host has switched the terminal to the alternate screen, where it stays between hosts. */
  #isInView = false;

  constructor() {
    const { stdin, stdout } = process;
    // A terminal that has gone, as when SSH drops, fails every call.
    for (const stream of [stdin, stdout]) stream.on('error', () => {});
    for (const signal of SIGNALS) process.on(signal, () => this.#leave());
    process.on('exit', () => this.restore());
    stdout.on('resize', () => send(this.#host?.socket, { resize: size() }));
    stdin
      .pause()
      .on('data', (bytes: Buffer) => send(this.#host?.socket, { input: bytes.toString('base64') }))
      .on('end', () => this.#leave())
      .setRawMode(true);
  }

  /** The crew that was last offered the terminal has taken it. */
  get isInUse(): boolean {
    return this.#server !== undefined;
  }

  /** Ends the loan to the last crew, and describes the terminal to the next. */
  offer(): NonNullable<Request['terminal']> {
    this.#endLoan();
    this.#id = `${process.pid}-${process.hrtime.bigint()}`;
    return { ...size(), id: this.#id };
  }

  /** Each server names its host, and names the next one when a host dies. */
  readonly onFrame: OnFrame = (frame, server) => {
    if (!('host' in frame)) return;
    this.#server = server;
    if (frame.host.pid === this.#host?.pid) return;
    this.#host?.socket.destroy();
    const socket = process.getBuiltinModule('node:net').connect(frame.host.socket);
    this.#host = { socket, pid: frame.host.pid };
    const { TERM, VTE_VERSION, TMUX } = process.env;
    const env = { TERM, VTE_VERSION, TMUX };
    send(socket, { display: this.#id, size: size(), device: device(), env, isInView: this.#isInView });
    this.#isInView = true;
    const take = (sent: DisplayFrame) => {
      if (socket.destroyed) return;
      if ('output' in sent) process.stdout.write(sent.output);
      else if (sent.opened === 'relay') process.stdin.resume();
    };
    readFrames(
      socket,
      Number.POSITIVE_INFINITY,
      (sent) => take(sent as DisplayFrame),
      () => {},
    );
    // Keys wait in the terminal until the next host has it.
    socket.on('error', () => {}).on('close', () => this.#host?.socket === socket && process.stdin.pause());
  };

  restore(): void {
    this.#endLoan();
    if (this.#isInView) process.stdout.write(LEAVE_VIEW);
    this.#isInView = false;
    process.stdin.setRawMode(false);
  }

  #endLoan(): void {
    this.#host?.socket.destroy();
    this.#server = this.#host = undefined;
    process.stdin.pause();
  }

  #leave(): void {
    if (!this.#server) process.exit(1);
    this.isLeaving = true;
    send(this.#server, { leave: true });
    setTimeout(() => process.exit(1), LEAVE_WAIT_MS).unref();
  }
}

function send(socket: Socket | undefined, frame: Loan | ViewerFrame): void {
  if (socket?.writable) socket.write(encodeFrame(frame));
}

function size(): TerminalSize {
  return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

/** Where the host can open this terminal itself. Without /proc, or with CREW_RELAY set, we relay its bytes. */
function device(): Loan['device'] {
  return attempt(() => {
    const id = terminalId(0);
    const path = readlinkSync('/proc/self/fd/0');
    return id === terminalId(1) && path !== '/dev/tty' && !process.env.CREW_RELAY ? { path, id } : undefined;
  });
}
