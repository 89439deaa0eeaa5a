// Moves a running crew to the copy of crew that this process runs on.
import { isHeld, serverLock } from '../base/lock.ts';
import { CrewError } from '../protocol/errors.ts';
import type { MemberInfo } from '../protocol/members.ts';
import { asCaller, ask, hasHost } from './ask-server.ts';
import type { Project } from './project.ts';
import { ownInstall } from './start-server.ts';

/** Returns the names of its members once the new server answers. Undefined when no server ran. */
export async function restartServer(project: Project): Promise<string[] | undefined> {
  refuseFirstRelease(project);
  // The host may be unable to start its own server, as when that version has been removed.
  const mayStart = await hasHost(project);
  const former = await ask<{ pid: number }>(project, asCaller({ op: 'restart', args: {}, install: ownInstall() }), {
    mayStart,
  });
  if (!former) return undefined;
  const answerer = serverLock(project.stateDir).read();
  while (answerer?.pid === former.result.pid && isHeld(answerer))
    await new Promise((resolve) => setTimeout(resolve, 5));
  const members = await ask<MemberInfo[]>(project, { op: 'list', args: {} }, { mayStart: true, isRepeatable: true });
  return members!.result.map(({ name }) => name);
}

/** The server of the first release holds the terminals itself. So it can neither be restarted nor show a view of ours. */
export function refuseFirstRelease({ stateDir }: Project): void {
  const lock = serverLock(stateDir).read();
  if (lock?.version || !isHeld(lock)) return;
  const cause = "This crew's server is from a version without crew restart.";
  throw new CrewError(`${cause} Run crew stop, which ends running turns, and then crew resume.`, 'unreachable');
}
