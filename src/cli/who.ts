import { hasAgentMarker } from '../clients/environment.ts';
import { asCaller, ask } from '../project/ask-server.ts';
import type { Project } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import { OUTSIDE_AGENT, PERSON } from '../protocol/members.ts';
import { type OperationName, operation, type Results } from '../protocol/operations.ts';

export type Caller = Results['whoami'];

/** Who runs a command that needs no server. Where a server runs, it is the one that knows. */
export async function whoAsks(project: Project, op: OperationName): Promise<Caller> {
  const { env } = process;
  // A sandbox may keep us from the socket. What such a caller may write, its sandbox decides.
  const answer = await ask(project, asCaller({ op: 'whoami', args: {} })).catch(() => undefined);
  const isAgent = Boolean(env.CREW_TOKEN || env.CREW_AGENT) || hasAgentMarker(env);
  const caller = answer?.result ?? {
    ...(isAgent ? OUTSIDE_AGENT : PERSON),
    mayWrite: true,
    mayStaff: true,
  };
  if (operation(op).personOnly && caller.kind !== 'person')
    throw new CrewError(
      `Only the person may run crew ${op}. They run it in a terminal of their own, outside any agent's session.`,
      'failed',
    );
  return caller;
}
