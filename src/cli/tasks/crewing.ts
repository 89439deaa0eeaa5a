import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../base/inside.ts';
import { afterKeepingWrites } from '../../integrations/memory/after-merge.ts';
import { asCaller, ask, membersOf } from '../../project/ask-server.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { EXIT, exitCodeOf } from '../../protocol/errors.ts';
import type { MemberInfo } from '../../protocol/members.ts';
import type { Args, Results } from '../../protocol/operations.ts';
import { BY_PERSON, type TaskRecord } from '../../protocol/tasks.ts';
import type { Repository, Task } from '../../tasks/task.ts';
import { cleanUp } from '../../tasks/worktrees/unsaved.ts';

/** Has the runner take the steps that are due, with this command's environment for the members that it starts. */
export async function drive({ project }: Repository, args: Args<'drive'>): Promise<Results['drive']> {
  return (await ask(project, asCaller({ op: 'drive', args }), { mayStart: true }))!.result;
}

/** After a decision of the person's, the task goes on even if the crew had been stopped. */
export async function carryOn(task: Task): Promise<Task> {
  if (task.record.crewing) await drive(task, { task: task.id });
  return task;
}

/** For work that is built already. Where no agent client is installed, the review is the person's. */
export async function crewingFor(
  repository: Repository,
  reviewClient: string | undefined,
  client?: string,
): Promise<TaskRecord['crewing']> {
  if (reviewClient?.toLowerCase() === BY_PERSON) return { reviewClient: BY_PERSON };
  try {
    return { reviewClient: (await drive(repository, { check: true, client, reviewClient })).reviewClient };
  } catch (error) {
    if (reviewClient || exitCodeOf(error) !== EXIT.unreachable) throw error;
    return { reviewClient: BY_PERSON };
  }
}

/** Releases the task's members, and only then removes the folder that they work in. */
export async function dismiss(task: Task): Promise<string> {
  await ask(
    task.project,
    { op: 'dismiss', args: {} },
    { mayStart: existsSync(join(task.project.stateDir, 'roster.json')) },
  );
  return afterKeepingWrites(task, () => clearAway(task));
}

async function clearAway(task: Task): Promise<string> {
  const dir = checkoutOf(task.project, task.terms.branch)?.dir;
  if (task.record.pull?.hasLeftover) return '';
  const isThere = ({ state, cwd }: MemberInfo) =>
    state !== 'exited' && dir !== task.project.root && Boolean(dir && isWithin(cwd, dir));
  const user = (await membersOf(task.project)).find(isThere);
  return user ? `${dir} stays, because ${user.name} is in it. crew prune removes it later.` : cleanUp(task);
}
