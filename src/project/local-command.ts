// Commands that need only files and git. They run in the caller's process, or as a job when the dashboard calls them.
import type { ArgsOf, Caller, Command, Declaration, Outcome, Params } from '../protocol/command.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { OUTSIDE_AGENT, PERSON } from '../protocol/members.ts';
import { asCaller, ask, isInSandbox } from './ask-server.ts';
import { hasAgentMarker } from './environment.ts';
import { findProject, type Project } from './project.ts';

export interface LocalCall {
  project: Project;
  caller: Caller;
  progress(text: string): void;
}

export interface LocalSpec<P extends Params, Result, Context> extends Declaration<P> {
  run(args: ArgsOf<P>, context: Context): Outcome<Result> | Promise<Outcome<Result>>;
}

/** Like `localCommand`, for handlers that need more context than the project and the caller. */
export function localCommandWith<Context>(extend: (call: LocalCall) => Context) {
  return <const P extends Params, Result>(spec: LocalSpec<P, Result, Context>): Command<P, Result> => ({
    ...spec,
    async perform(args, { name, caller, progress }) {
      const project = findProject(process.cwd(), process.env);
      // crew's state cannot be written from a sandbox, so the server runs the command.
      const forwarded =
        spec.isTool && isInSandbox(project) && (await ask<Outcome<Result>>(project, { op: name, args }));
      if (forwarded) return forwarded.result;
      const call = { project, caller: caller ?? (await whoAsks(project)), progress };
      if (spec.personOnly && call.caller.kind !== 'person')
        throw new CrewError(
          `Only the person may run crew ${name}. They run it in a terminal of their own, outside any agent's session.`,
          'failed',
        );
      return spec.run(args, extend(call));
    },
  });
}

export const localCommand = localCommandWith((call) => call);

/** Asks the server who the caller is. Without a server, the environment decides between an agent and the person. */
export async function whoAsks(project: Project): Promise<Caller> {
  const { env } = process;
  const isAgent = Boolean(env.CREW_TOKEN || env.CREW_AGENT) || hasAgentMarker(env);
  const guess = { ...(isAgent ? OUTSIDE_AGENT : PERSON), mayWrite: true, mayStaff: true };
  try {
    return (await ask<Caller>(project, asCaller({ op: 'whoami', args: {} }), { isRepeatable: true }))?.result ?? guess;
  } catch (error) {
    // A client's sandbox may keep us from the socket. That sandbox then decides what the caller can write.
    return { ...guess, doubt: messageOf(error) };
  }
}

/** `what` completes "cannot …". */
export function requireWriter({ mayWrite }: Caller, what: string): void {
  if (!mayWrite) throw new CrewError(`A tester or a read-only member cannot ${what}`, 'failed');
}
