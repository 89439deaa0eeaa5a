// The frames that commands and viewers exchange with the crew's server over its socket.
import type { Readable } from 'node:stream';
import type { CrewSummary } from './crews.ts';
import { CrewError, type ErrorKind } from './errors.ts';
import { formatBytes } from './limits.ts';

/** Raise this when a frame or an operation changes its meaning. `stop` and `restart` are understood across versions. */
export const PROTOCOL_VERSION = 1;

export const HOW_TO_UPGRADE = 'Run crew restart, which keeps the members running.';

/** The last argument of a server that is started for a view. */
export const FOR_VIEW = 'view';

export type Environment = Record<string, string | undefined>;

export interface TerminalSize {
  cols: number;
  rows: number;
}

/** Given when the terminal comes from another view, whose terminal modes are still set. */
export interface Arrival {
  /** The id of the need to go to. */
  need?: string;
  /** The terminal returns to this crew because the named crew could not be opened. */
  refusal?: { crew: string; reason: string };
}

/** The paths of a Node, and of the server's bundle in a copy of crew. */
export interface Install {
  node: string;
  server: string;
}

/** One try at a call. */
export interface Attempt {
  /** The same in every try at that call. */
  callId: string;
  /** An earlier server may have carried the call out. */
  isRepeat: boolean;
}

/** A connection's first frame. A frame is one line of JSON. */
export interface Request {
  version: number;
  op: string;
  args: Record<string, unknown>;
  cwd: string;
  env: Record<string, string>;
  /** The caller's process id. Its ancestors identify a member even when the environment does not. */
  pid?: number;
  /** A member's tool, whose client has given it only part of the member's environment. */
  isTool?: boolean;
  attempt?: Attempt;
  /** For `restart`: what the next server runs on. */
  install?: Install;
  /** For the operations that open a view. The terminal host knows the terminal by this `id`. */
  terminal?: TerminalSize & { id: string; arrival?: Arrival };
}

/** A viewer's first frame to the terminal host. With `device`, the host may open the terminal itself. */
export interface Loan {
  display: string;
  size: TerminalSize;
  device?: { path: string; id: string };
  /** The variables that say what kind of terminal it is. */
  env: Environment;
  /** Another host has set the terminal's modes already. */
  isInView: boolean;
}

/** What a viewer sends afterwards: `leave` to the server, and the rest to the host. `input` is base64. */
export type ViewerFrame = { input: string } | { resize: TerminalSize } | { leave: true };

/** What the terminal host sends to a viewer. */
export type DisplayFrame = { opened: 'direct' | 'relay' } | { output: string };

export type ServerFrame =
  /** Sent before a request is read: without it, the request was not acted on. */
  | { hello: number }
  | { result: unknown }
  /** Only a server of another version gives no kind. */
  | { error: string; exitCode: number; kind?: ErrorKind }
  /** The terminal host that the viewer should lend its terminal to. */
  | { host: { socket: string; pid: number } }
  | { remark: string }
  | { glance: CrewSummary }
  | { output: string };

export function encodeFrame(frame: object): string {
  return `${JSON.stringify(frame)}\n`;
}

/** Calls back for each frame. A frame that is too long or is not JSON ends the reading with an error. */
export function readFrames(
  stream: Readable,
  maxLength: number,
  onFrame: (frame: unknown) => void,
  onError: (error: unknown) => void,
): void {
  let partial = '';
  const onData = (text: string) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    try {
      if ([partial, ...lines].some(({ length }) => length > maxLength))
        throw new CrewError(`A request is limited to ${formatBytes(maxLength)}.`);
      for (const line of lines) onFrame(parseFrame(line));
    } catch (error) {
      stream.off('data', onData);
      onError(error);
    }
  };
  stream.setEncoding('utf8').on('data', onData);
}

function parseFrame(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw new CrewError('A frame on the socket is not JSON.', 'unreachable');
  }
}

/** How a view ends. */
export interface ViewEnd {
  farewell: string;
  /** The crew that gets the terminal next, and the id of the need to go to there. */
  next?: { crew: { name: string; root: string; stateDir: string; sharedDir: string }; need?: string };
}

/** What the command's first argument begins with when the server starts it as a job. */
export const JOB_PREFIX = 'job-';
