// Queued tasks whose wait will not end without the person.
import { isUnderWay } from '../protocol/tasks.ts';
import { shareFiles } from './gate/scope.ts';
import { isLive, isNamed } from './schedule.ts';
import type { Task } from './task.ts';

/** Why a queued task cannot start, and what to do about it. The board itself tells of a dropped task before it. */
export function deadEnd(task: Task, tasks: Task[]): string | undefined {
  if (task.record.status !== 'approved') return undefined;
  const missing = task.terms.after.find((name) => !tasks.some((other) => isNamed(other, name)));
  if (missing) return `it comes after task ${missing}, which does not exist. Mend after in its spec`;
  const awaited = tasks.filter((other) => task.terms.after.some((name) => isNamed(other, name)));
  const rivals = tasks.filter((other) => other !== task && isLive(other) && shareFiles(task, other));
  for (const { id, record } of [...awaited, ...rivals]) {
    if (record.status === 'blocked') return `it waits for task ${id}, which is blocked. See crew card ${id}`;
    if (isUnderWay(record.status) && !record.crewing)
      return `it waits for task ${id}, which has no agent. Finish that, or run crew run ${id}`;
  }
  return undefined;
}
