import { withLock } from '../base/lock.ts';
import { checkoutOf } from '../project/checkouts.ts';
import { CrewError } from '../protocol/errors.ts';
import type { TaskRecord } from '../protocol/tasks.ts';
import { type GateResult, type Progress, type RunContext, runCommands } from './gate/commands.ts';
import { isLive } from './schedule.ts';
import { requireCurrentApproval } from './steps.ts';
import { findTask, listTasks, type Task } from './task.ts';
import { advance, requireStage } from './transitions.ts';
import type { Base } from './worktrees/base.ts';
import { noteMadeFiles } from './worktrees/made-files.ts';
import { ensureWorktree, freePort, worktreePath } from './worktrees/worktree.ts';

/** Starts a task: makes its worktree, and runs the `prepare` commands there. */
export function dispatch(found: Task, by: string, progress?: Progress, change?: Partial<TaskRecord>): Promise<Task> {
  return withLock(found.project.stateDir, `dispatch-${found.id}`, () => {
    const latest = findTask(found, found.id);
    // The runner and the person may both have started it.
    const isDone = found.record.status === 'approved' && latest.record.port !== undefined && isLive(latest);
    if (!isDone) return prepare(latest, by, progress, change);
    return latest.record.crewing || !change?.crewing ? latest : advance(latest, 'queue', by, change);
  });
}

async function prepare(found: Task, by: string, progress?: Progress, change?: Partial<TaskRecord>): Promise<Task> {
  requireStage(found, 'dispatch');
  requireCurrentApproval(found);
  const { id, terms } = found;
  const port = found.record.port ?? (await freePort(listTasks(found).tasks.map(({ record }) => record.port)));
  const context = { ...found, record: { ...found.record, port } };
  const { ok, output } = await prepareWorktree(context, { ...terms, label: id, taskId: id }, progress);
  const end = output.split('\n').slice(-12).join('\n');
  if (!ok) throw new CrewError(`The worktree of task ${id} could not be prepared. ${end}`, 'failed');
  return advance(findTask(found, id), 'dispatch', by, { ...change, port });
}

/** Gives a branch its worktree, and runs the `prepare` commands there. */
export async function prepareWorktree(
  context: RunContext,
  wanted: Base & { branch: string; prepare: string[]; label: string; taskId?: string },
  progress?: Progress,
): Promise<GateResult & { dir: string }> {
  const { project } = context;
  const { branch, prepare, label, taskId } = wanted;
  const isNew = !checkoutOf(project, branch);
  const dir = await ensureWorktree(context, worktreePath(context, label), branch, wanted, taskId);
  const run = () => runCommands(context, prepare, dir, progress);
  const isWatched = prepare.length > 0 && dir !== project.root;
  return { dir, ...(await (isWatched ? noteMadeFiles(checkoutOf(project, branch)!, isNew, run) : run())) };
}
