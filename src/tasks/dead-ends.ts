// Queued tasks whose wait will not end without the person.
import { shareFiles } from './gate/scope.ts';
import { isLive, isNamed } from './schedule.ts';
import type { Task } from './task.ts';

/** Why a queued task cannot start, and what to do about it. The board itself tells of a task before it that is dropped, gone or without an agent. */
export function deadEnd(task: Task, tasks: Task[]): string | undefined {
  if (task.record.status !== 'approved') return undefined;
  const awaited = tasks.filter((other) => task.terms.after.some((name) => isNamed(other, name)));
  const rivals = tasks.filter((other) => other !== task && isLive(other) && shareFiles(task, other));
  const id = [...awaited, ...rivals].find(({ record }) => record.status === 'blocked')?.id;
  return id && `it waits for task ${id}, which is blocked. See crew card ${id}`;
}
