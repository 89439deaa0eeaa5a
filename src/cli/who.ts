import { clearProgress, drawProgress } from '../base/progress.ts';
import { hasAgentMarker } from '../clients/environment.ts';
import { asCaller, ask } from '../project/ask-server.ts';
import type { Project } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import { OUTSIDE_AGENT, PERSON } from '../protocol/members.ts';
import { type OperationName, operation, type Results } from '../protocol/operations.ts';
import { plainText } from '../protocol/text.ts';
import { hasTerminal } from './run.ts';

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

/** Shows what is at stake, and asks unless `--yes` has answered. Throws on no. */
export async function confirm(question: string, yes: boolean | undefined, details = ''): Promise<void> {
  if (yes) return;
  if (!hasTerminal()) throw new CrewError(`${details}${question} There is no terminal to ask on: add --yes.`);
  if (!/^y(es)?$/i.test(await prompt(details, `${question} [y/N] `)))
    throw new CrewError('Nothing was changed.', 'failed');
  drawProgress();
}

export async function prompt(details: string, question: string): Promise<string> {
  clearProgress(question);
  process.stderr.write(plainText(details));
  const lines = process
    .getBuiltinModule('node:readline/promises')
    .createInterface({ input: process.stdin, output: process.stderr });
  const answer = await lines.question(plainText(question)).finally(() => lines.close());
  clearProgress();
  return answer.trim();
}
