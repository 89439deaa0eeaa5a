// Which approved tasks can start, and what the others wait for.
import { isUnderWay } from '../protocol/tasks.ts';
import { shareFiles } from './gate/scope.ts';
import { planHold } from './plans/parts.ts';
import type { Task } from './task.ts';

export const isNamed = ({ id, record }: Task, name: string): boolean => name === id || name === record.slug;

/** The task has been started, and is not merged yet. */
export const isLive = ({ record }: Task): boolean =>
  record.revision > 0 && !record.merged && !['draft', 'approved'].includes(record.status);

/** A task that was finished before it had a ledger counts as merged. */
export const countsAsMerged = ({ record }: Task): boolean =>
  Boolean(record.merged) || (record.revision === 0 && record.status === 'done');

const isInWayOf = (task: Task, other: Task) => other.id !== task.id && isLive(other) && shareFiles(task, other);

/** The tasks that must be merged before this one starts. */
export function tasksBefore(task: Task, tasks: Task[]): Task[] {
  const isAwaited = (other: Task) => task.terms.after.some((name) => isNamed(other, name)) && !countsAsMerged(other);
  return tasks.filter((other) => isAwaited(other) || isInWayOf(task, other));
}

/** Why an approved task cannot start beside these others. */
export function reasonToWait(task: Task, tasks: Task[]): string | undefined {
  if (task.record.status !== 'approved') return undefined;
  const question = planHold(task);
  if (question) return question;
  const awaited = task.terms.after.find(
    (name) => !tasks.some((other) => isNamed(other, name) && countsAsMerged(other)),
  );
  if (awaited) return `waits for task ${awaited} to be merged`;
  const rival = tasks.find((other) => isInWayOf(task, other));
  return rival && `waits for task ${rival.id}, which has some of its files`;
}

/** The tasks of `wanted` that can start now, in order. Each counts as started when the later ones are judged. */
export function startable(wanted: Task[], tasks: Task[], limit = wanted[0]?.config.parallelTasks ?? 0): Task[] {
  let running = tasks.filter(({ record }) => record.crewing && isUnderWay(record.status)).length;
  const started: Task[] = [];
  for (const task of wanted) {
    const isFresh = task.record.status === 'approved';
    if (isFresh && (running >= limit || reasonToWait(task, tasks) || started.some((other) => shareFiles(task, other))))
      continue;
    started.push(task);
    running += Number(isFresh);
  }
  return started;
}
