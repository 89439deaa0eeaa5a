// How a task command ends: it tells the runner, which is in the server, and reports the task's new state.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isWithin } from '../../../base/inside.ts';
import { asCaller, ask, membersOf } from '../../../project/ask-server.ts';
import { checkoutOf } from '../../../project/checkouts.ts';
import type { Outcome, ResultOf } from '../../../protocol/command.ts';
import { EXIT } from '../../../protocol/errors.ts';
import type { TaskInfo } from '../../../protocol/tasks.ts';
import { oneLine } from '../../../protocol/text.ts';
import { describeTask } from '../../board/board.ts';
import { withRemovalHooks } from '../../extensions.ts';
import { finishStep } from '../../finish-step.ts';
import type { Repository, Task } from '../../task.ts';
import { stageOf } from '../../transitions.ts';
import { cleanUp } from '../../worktrees/remove.ts';
import type drive from '../drive.ts';
import type { TaskContext } from './context.ts';

export const END_TURN = 'End your turn: the answer comes as a message.\n';

export function reportStatus(task: Task, remark = '', tasks: Task[] = []): Outcome<TaskInfo> {
  const info = describeTask(task, tasks);
  const round = info.status === 'review' ? `, round ${info.rounds}` : '';
  const note = info.wayOn ?? info.note;
  const state = `${info.status}${info.merged ? ', merged' : round}${note ? ` (${note})` : ''}`;
  return { value: info, out: `${oneLine(`Task ${info.id}: ${state}. ${remark}`, 2000)}\n` };
}

export function reportAll(reports: Outcome<TaskInfo>[], empty: string): Outcome<TaskInfo[]> {
  return {
    value: reports.map(({ value }) => value!),
    out: reports.map(({ out }) => out).join(''),
    note: reports.length > 0 ? '' : empty,
    exitCode: Math.max(0, ...reports.map(({ exitCode = 0 }) => exitCode)),
  };
}

/** Gates work that has been handed over while the caller watches, and then leaves it to the runner, if it has one. */
export async function gateAndReport(task: Task, { caller, progress }: TaskContext): Promise<Outcome<TaskInfo>> {
  const settled = await continueTask(await finishStep(task, caller.name, progress), 'renew');
  const { gate, feedback } = settled.record;
  const hasPassed = ['review', 'ready'].includes(stageOf(settled.record));
  return { ...reportStatus(settled), ...(!hasPassed && { note: gate?.output ?? feedback, exitCode: EXIT.failed }) };
}

/**
 * Has the runner go on with these tasks. Their agents and gates get this command's environment if they have none yet,
 * or in any case with `renew`. Returns the worker of each task that has one.
 */
export async function driveTasks({ project }: Repository, task: string[], mode?: 'renew', mayStart = true) {
  const question = asCaller({ op: 'drive', args: { task, renew: Boolean(mode) } });
  return (await ask<ResultOf<typeof drive>>(project, question, { mayStart, isRepeatable: true }))?.result.workers ?? {};
}

/** Has the runner start these queued tasks with this command's environment, and waits for those that have room. */
export async function startQueued({ project }: Repository, task: string[]): Promise<void> {
  const question = asCaller({ op: 'drive', args: { task, renew: true, start: true } });
  await ask(project, question, { mayStart: true, isRepeatable: true });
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
