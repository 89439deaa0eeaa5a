// How task commands call on the runner, which is in the server.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../../base/inside.ts';
import { asCaller, ask, membersOf } from '../../../project/ask-server.ts';
import { checkoutOf } from '../../../project/checkouts.ts';
import type { ResultOf } from '../../../protocol/command.ts';
import { withRemovalHooks } from '../../extensions.ts';
import type { Repository, Task } from '../../task.ts';
import { cleanUp } from '../../worktrees/remove.ts';
import type drive from '../drive.ts';

/**
 * Has the runner go on with these tasks. Their agents and gates get this command's environment if they have none yet,
 * or in any case with `renew`. Returns the worker of each task that has one.
 */
export async function driveTasks({ project }: Repository, task: string[], mode?: 'renew', mayStart = true) {
  const question = asCaller({ op: 'drive', args: { task, renew: Boolean(mode) } });
  return (await ask<ResultOf<typeof drive>>(project, question, { mayStart, isRepeatable: true }))?.result.workers ?? {};
}

/** After a decision of the person's, the task goes on even if the crew had been stopped. */
export async function continueTask(task: Task, mode?: 'renew'): Promise<Task> {
  if (task.record.crewing) await driveTasks(task, [task.id], mode);
  return task;
}

/** Releases the task's members, and only then removes the folder that they work in. */
export async function dismiss(task: Task): Promise<string> {
  await driveTasks(task, [], undefined, existsSync(join(task.project.stateDir, 'roster.json')));
  return withRemovalHooks(task, () => removeIfUnused(task));
}

async function removeIfUnused(task: Task): Promise<string> {
  const dir = checkoutOf(task.project, task.terms.branch)?.dir;
  if (task.record.pull?.hasLeftover) return '';
  const members = await membersOf(task.project);
  const isWorktree = dir && dir !== task.project.root;
  const user = isWorktree && members.find(({ state, cwd }) => state !== 'exited' && isWithin(cwd, dir));
  return user ? `${dir} stays, because ${user.name} is in it. crew prune removes it later.` : cleanUp(task);
}
