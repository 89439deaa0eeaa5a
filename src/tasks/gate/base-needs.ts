// Tells what the project itself needs from what a task's work has tried, when the sandbox has refused something.
import { withLock } from '../../base/lock.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import { withScratch } from '../merge/scratch.ts';
import { listTasks, type Task } from '../task.ts';
import { copyIncluded } from '../worktrees/worktree.ts';
import { possibleCommands } from './checks.ts';
import { type GateResult, type Progress, runCommands } from './commands.ts';

/** What the gate's commands are refused on the base branch too, where no worker has changed anything. */
export async function needsOfBase(task: Task, result: GateResult, progress?: Progress): Promise<string[]> {
  const refused = needsIn(result);
  const known = listTasks(task).tasks.flatMap(({ record }) => record.blocked?.needs ?? []);
  if (refused.every((entry) => known.includes(entry))) return refused;
  progress?.(`The sandbox refused ${refused.join(', ')}. Trying ${task.terms.base} alone.\n`);
  const onBase = await withLock(task.project.stateDir, 'landing', () =>
    withScratch(task, async (open) => {
      const { dir } = await open();
      copyIncluded(task.project, dir);
      return runCommands(task, [...task.terms.prepare, ...possibleCommands(task)], dir, progress);
    }),
  );
  return onBase.refused?.filter((entry) => refused.includes(entry)) ?? [];
}

/** Output may name a login's variable only in passing, and a retry would then hand the login to every command. */
export const needsIn = ({ refused = [] }: GateResult): string[] => refused.filter((entry) => !entry.startsWith('env:'));

export function blockedFor(needs: string[]): NonNullable<TaskRecord['blocked']> {
  const reason = `the project's own commands need ${needs.join(', ')}, which the sandbox refuses. To allow that for every task, retry, or run: crew allow ${needs.join(' ')}`;
  return { by: 'runner', reason, needs };
}
