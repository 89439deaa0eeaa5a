// Runs the deploy command for merged tasks.
import { findExecutable } from '../../base/executables.ts';
import { gitPaths, isAncestor } from '../../base/git.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import { lastLine } from '../../protocol/text.ts';
import { type GateResult, type Progress, runCommands, UNCONFINED } from '../gate/commands.ts';
import { isBookkeeping, reload, type Task } from '../task.ts';
import { advance } from '../transitions.ts';

/** The change to a task's record when it is merged. Its deploy is queued until it has run. */
export function asMerged({ terms }: Task, commit: string): Partial<TaskRecord> {
  const deploy = terms.deploy ? ({ state: 'queued', note: 'it has not run yet' } as const) : undefined;
  return { intent: undefined, merged: commit, crewing: undefined, deploy };
}

/** Runs the approved deploy command once for all these tasks, or leaves it queued. */
export async function deploy(tasks: Task[], by: string, progress?: Progress): Promise<Task[]> {
  const last = tasks.findLast(({ terms }) => terms.deploy);
  if (!last) return tasks;
  const { ok, output } = await runDeploy(last, progress);
  const result = { state: ok ? 'done' : 'queued', note: lastLine(output) } as const;
  return tasks.map((task) => advance(reload(task), 'deploy', by, { deploy: result }));
}

/** The deploy command runs in the base branch's checkout, and only if that has the merge and no uncommitted edits. */
export async function runDeploy(task: Task, progress?: Progress): Promise<GateResult> {
  const { project, config, terms, record } = task;
  const refuse = (output: string) => ({ ok: false, output });
  const dir = checkoutOf(project, terms.base)?.dir;
  if (!dir) return refuse(`${terms.base} is not checked out`);
  if (record.merged && !isAncestor(dir, record.merged, 'HEAD'))
    return refuse(`${terms.base} lacks the merge; pull it first`);
  const missing = (config.deploy?.requires ?? []).filter((name) => !findExecutable(name, process.env, project.root));
  if (missing.length > 0) return refuse(`${missing.join(', ')} is not installed`);
  const isCode = (path: string) => !isBookkeeping(config, path);
  if (gitPaths(dir, ['diff', '--name-only', '-z', 'HEAD']).some(isCode)) return refuse(`${dir} has uncommitted edits`);
  return runCommands(task, [terms.deploy!], dir, progress, UNCONFINED);
}
