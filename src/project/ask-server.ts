// Sends one request to the crew's server, and starts that server if needed.

import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { dirname } from 'node:path';
import { hostLock, isHeld, type ServerLock, serverLock } from '../base/lock.ts';
import { isPrivate } from '../base/private.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { type MemberInfo, RUNNER } from '../protocol/members.ts';
import {
  type Environment,
  encodeFrame,
  PROTOCOL_VERSION,
  type Request,
  readFrames,
  type ServerFrame,
} from '../protocol/wire.ts';
import type { Project } from './project.ts';
import { askByFile } from './sandbox/ask-by-file.ts';
import { INSIDE } from './sandbox/inside.ts';
import { startServer } from './start-server.ts';

const TIMEOUT_MS = 15_000;
const RETRY_MS = 20;
/**
 * A server with the lock but no socket is usually starting or ending. After this many tries, SIGUSR2 asks it to listen
 * again.
 */
const RETRIES_BEFORE_SIGNAL = 10;
/** A terminal host starts the next server by itself. If none has come after this many tries, a command may start one. */
const RETRIES_BEFORE_START = 150;

export interface Question extends Partial<Omit<Request, 'env'>> {
  op: string;
  args: Request['args'];
  env?: Environment;
}

/** Adds the pid and environment, by which the server identifies the caller. Summoned members get that environment. */
export function asCaller(question: Question): Question {
  return { ...question, env: process.env, pid: process.pid };
}

/** Called with each frame before the result. */
export type OnFrame = (frame: ServerFrame, socket: Socket) => void;

/** The server ended in the middle of a request, which may or may not have been carried out. */
export class Unanswered extends CrewError {
  constructor() {
    super("The crew's server ended before it answered. See crew list and crew inbox for what was done.", 'unreachable');
  }
}

export interface AskOptions {
  mayStart?: boolean;
  /** If the server dies before it answers, the next server is asked. */
  isRepeatable?: boolean;
  onFrame?: OnFrame;
  /** Closes the connection, which also ends a wait in the server. */
  signal?: AbortSignal;
  /** Waits for a server that hangs, however long it takes. */
  hasNoTimeout?: boolean;
}

/** Asks the crew's server, starting it if allowed. Undefined when none runs. */
export async function ask<Result = unknown>(
  project: Project,
  question: Question,
  options: AskOptions = {},
): Promise<{ result: Result } | undefined> {
  const { attempt = { callId: `${process.pid} ${process.hrtime.bigint()}`, isRepeat: false } } = question;
  const request = { version: PROTOCOL_VERSION, cwd: project.root, env: {}, ...question, attempt } as Request;
  try {
    return (await askOnce(project, request, options)) as { result: Result } | undefined;
  } catch (error) {
    if (!(error instanceof Unanswered) || !options.isRepeatable || options.signal?.aborted) throw error;
    const again = { ...question, attempt: { ...attempt, isRepeat: true } };
    return (await ask<Result>(project, again, { ...options, mayStart: false })) ?? Promise.reject(error);
  }
}

async function askOnce(project: Project, request: Request, options: AskOptions) {
  // Uptime is used because the time of day may jump.
  const deadline = process.uptime() + TIMEOUT_MS / 1000;
  if (isInSandbox(project)) return askFromSandbox(request, options, deadline);
  for (let tries = 1; ; tries++) {
    const lock = serverLock(project.stateDir).read();
    // After a reboot has emptied /tmp, another user could listen at the old address and receive our environment.
    const answer = lock && isPrivate(dirname(lock.socket)) && (await exchange(lock, request, options));
    if (answer) return answer;
    options.signal?.throwIfAborted();
    if (process.uptime() > deadline) {
      const who = lock ? ` (process ${lock.pid})` : '';
      throw new CrewError(`Cannot reach the crew's server${who}. See ${project.stateDir}/server.log.`, 'unreachable');
    }
    const isHeldByServer = isHeld(lock);
    const isOurTurn = options.mayStart && tries > RETRIES_BEFORE_START;
    if (isHeldByServer || (lock && !isOurTurn && (await hasHost(project)))) {
      if (isHeldByServer && tries % RETRIES_BEFORE_SIGNAL === 0) process.kill(lock.pid, 'SIGUSR2');
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } else if (options.mayStart) await startServer(project, Boolean(request.terminal));
    else return undefined;
  }
}

/** Whether this process is in a sandbox of this project's. Its tests may run crew on projects of their own. */
export function isInSandbox({ stateDir }: Project): boolean {
  return process.env.CREW_SANDBOX === stateDir || Boolean(doorFolder()?.startsWith(`${stateDir}/`));
}

/** Codex sets the second variable only for a command that it confines. */
const doorFolder = () => (process.env.CODEX_SANDBOX_NETWORK_DISABLED ? process.env.CREW_DOOR : undefined);

/** A member's sandbox has a way to the server. A gate's has none, since its commands have no authority. */
async function askFromSandbox(asked: Request, options: AskOptions, deadline: number) {
  if (process.env.CREW_AGENT === RUNNER.name) return undefined;
  const [request, folder] = [{ ...asked, env: {} }, doorFolder()];
  for (; process.uptime() < deadline; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
    const answer = await (folder
      ? askByFile(folder, request, deadline)
      : exchange({ port: INSIDE.serverPort }, request, options));
    if (answer) return answer;
  }
  throw new CrewError(
    "Cannot reach the crew's server from this sandbox. The person can run crew resume.",
    'unreachable',
  );
}

/** A host's socket takes connections even while its keeper is starting the next host. */
export async function hasHost({ stateDir }: Project): Promise<boolean> {
  const path = hostLock(stateDir).read()?.socket;
  if (!path || !existsSync(path)) return false;
  const socket = process.getBuiltinModule('node:net').connect(path);
  const isThere = new Promise<boolean>((resolve) =>
    socket.on('connect', () => resolve(true)).on('error', () => resolve(false)),
  );
  return isThere.finally(() => socket.destroy());
}

/** Empty when no server runs. */
export async function membersOf(project: Project): Promise<MemberInfo[]> {
  return (await ask<MemberInfo[]>(project, { op: 'list', args: {} }, { isRepeatable: true }))?.result ?? [];
}

/** Undefined when the request was certainly not acted on, so that it is safe to send again. */
function exchange(
  lock: Partial<ServerLock> & { port?: number },
  request: Request,
  { onFrame, signal, hasNoTimeout }: AskOptions,
): Promise<{ result: unknown } | undefined> {
  return new Promise((resolve, reject) => {
    // Loaded late, since many commands find no server.
    const address = lock.port ? { port: lock.port, host: '127.0.0.1' } : { path: lock.socket! };
    const socket = process.getBuiltinModule('node:net').connect({ ...address, signal });
    const giveUp = () => {
      const advice = `Is it suspended? kill -CONT ${lock.pid} wakes it.`;
      reject(new CrewError(`The crew's server (process ${lock.pid}) does not answer. ${advice}`, 'unreachable'));
      socket.destroy();
    };
    const silence = hasNoTimeout ? undefined : setTimeout(giveUp, TIMEOUT_MS);
    let isGreeted = false;
    socket.write(encodeFrame(request));
    const receive = (frame: ServerFrame) => {
      isGreeted = true;
      clearTimeout(silence);
      if ('result' in frame) resolve(frame);
      else if ('error' in frame) reject(new CrewError(frame.error, frame.kind ?? 'unreachable'));
      else onFrame?.(frame, socket);
    };
    readFrames(socket, Number.POSITIVE_INFINITY, (frame) => receive(frame as ServerFrame), reject);
    socket.on('error', (error) => {
      if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'EACCES') return;
      const cause = "A sandbox may be in the way, or the crew is another user's.";
      reject(new CrewError(`Not allowed to reach the crew's server at ${lock.socket}. ${cause}`, 'unreachable'));
    });
    socket.on('close', () => {
      clearTimeout(silence);
      if (!isGreeted) resolve(undefined);
      else reject(new Unanswered());
    });
  });
}
