import { connect, type Socket } from 'node:net';
import type { Project } from '../core/project.ts';
import { isHeld, readLock, type ServerLock } from '../core/server-lock.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { encodeFrame, type Request, readFrames, type ServerFrame } from '../protocol/wire.ts';
import { startServer } from './start-server.ts';

const PATIENCE_MS = 15_000;
const RETRY_MS = 20;
/** A server that holds the lock but has no socket is usually starting or ending. If not, it is asked to listen again. */
const RETRIES_BEFORE_SIGNAL = 10;

/** For a view: called with each frame before the result. */
export type OnFrame = (frame: ServerFrame, socket: Socket) => void;

/** Asks the crew's server, starting it if allowed. Undefined when none runs. */
export async function ask(
  project: Project,
  request: Request,
  mayStart: boolean,
  onFrame?: OnFrame,
): Promise<{ result: unknown } | undefined> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let tries = 1; ; tries++) {
    const lock = readLock(project.stateDir);
    const answer = lock && (await exchange(lock, request, onFrame));
    if (answer) return answer;
    if (Date.now() > deadline) throw unanswered(project, lock);
    if (isHeld(lock)) {
      if (tries % RETRIES_BEFORE_SIGNAL === 0) process.kill(lock.pid, 'SIGUSR2');
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } else if (mayStart) await startServer(project);
    else return undefined;
  }
}

/** Undefined when the request was certainly not acted on, so that it is safe to send again. */
function exchange(lock: ServerLock, request: Request, onFrame?: OnFrame): Promise<{ result: unknown } | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(lock.socket);
    const silence = setTimeout(() => {
      reject(new CrewError(`The crew's server (process ${lock.pid}) does not answer. Is it suspended?`, 'unreachable'));
      socket.destroy();
    }, PATIENCE_MS);
    let isGreeted = false;
    socket.write(encodeFrame(request));
    const receive = (frame: ServerFrame) => {
      isGreeted = true;
      clearTimeout(silence);
      if ('result' in frame) resolve(frame);
      else if ('error' in frame) reject(Object.assign(new CrewError(frame.error), { exitCode: frame.exitCode }));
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
      else
        reject(
          new CrewError(
            "The crew's server ended before it answered. See crew list and crew inbox for what was done.",
            'unreachable',
          ),
        );
    });
  });
}

function unanswered({ stateDir }: Project, lock: ServerLock | undefined): CrewError {
  const who = lock ? ` (process ${lock.pid})` : '';
  return new CrewError(`Cannot reach the crew's server${who}. See ${stateDir}/server.log.`, 'unreachable');
}
