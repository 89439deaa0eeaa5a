import { readlinkSync } from 'node:fs';
import type { Socket } from 'node:net';
import { type AskOptions, ask, type OnFrame, type Question } from '../core/ask-server.ts';
import type { Project } from '../core/project.ts';
import { terminalId } from '../core/terminal-id.ts';
import { CrewError } from '../protocol/errors.ts';
import { LEAVE_VIEW } from '../protocol/terminal-modes.ts';
import { encodeFrame, type TerminalSize } from '../protocol/wire.ts';
import { hasTerminal } from './run.ts';

/** After a signal, the server gets this long to stop painting before we restore the terminal regardless. */
const LEAVE_WAIT_MS = 1000;
const SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGTSTP'] as const;

/** Lends the terminal to the server, and gives it back as it was however the view ends. */
export async function runView(project: Project, request: Question, { mayStart }: AskOptions): ReturnType<typeof ask> {
  if (!hasTerminal() || process.env.TERM === 'dumb') {
    throw new CrewError(
      `crew ${request.op} needs a terminal. In a script, use crew list or crew screen; with ssh, add -t.`,
    );
  }
  const { stdin, stdout } = process;
  const size = (): TerminalSize => ({ cols: stdout.columns || 80, rows: stdout.rows || 24 });
  let server: Socket | undefined;
  const sendSize = () => server?.write(encodeFrame({ resize: size() }));
  const restore = () => {
    if (server) stdout.write(LEAVE_VIEW);
    server = undefined;
    stdin.setRawMode(false).pause();
  };
  const leave = () => {
    if (!server) process.exit(1);
    server.write(encodeFrame({ leave: true }));
    setTimeout(() => process.exit(1), LEAVE_WAIT_MS).unref();
  };
  const terminal = { ...size(), device: device() };
  const onFrame: OnFrame = (frame, socket) => {
    if ('output' in frame) stdout.write(frame.output);
    if (!('opened' in frame)) return;
    server = socket;
    if (stdout.columns !== terminal.cols || stdout.rows !== terminal.rows) sendSize();
    if (frame.opened === 'direct') return;
    stdin
      .on('data', (bytes: Buffer) => socket.write(encodeFrame({ input: bytes.toString('base64') })))
      .on('end', leave);
  };

  // A terminal that has gone, as when SSH drops, fails every call.
  for (const stream of [stdin, stdout, process.stderr]) stream.on('error', () => {});
  for (const signal of SIGNALS) process.on(signal, leave);
  process.on('exit', restore);
  stdout.on('resize', sendSize);
  stdin.setRawMode(true);
  try {
    return await ask(project, { ...request, terminal }, { mayStart, onFrame });
  } finally {
    restore();
  }
}

/** Where the server can open this terminal itself. Without /proc, or with CREW_RELAY set, we relay its bytes. */
function device(): { path: string; id: string } | undefined {
  try {
    const id = terminalId(0);
    const path = readlinkSync('/proc/self/fd/0');
    return id === terminalId(1) && path !== '/dev/tty' && !process.env.CREW_RELAY ? { path, id } : undefined;
  } catch {
    return undefined;
  }
}
