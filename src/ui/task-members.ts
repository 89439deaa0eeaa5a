import type { MemberInfo } from '../protocol/members.ts';
import type { Snapshot } from '../protocol/snapshot.ts';
import { reviewerName, type TaskInfo } from '../protocol/tasks.ts';

/** A task's worker and the reviewer of its latest round, where they are members. */
export function membersOfTask(
  { members }: Snapshot,
  task: TaskInfo,
): Record<'worker' | 'reviewer', MemberInfo | undefined> {
  const named = (wanted: string) => members.find(({ name }) => name === wanted);
  return { worker: named(task.worker), reviewer: named(reviewerName(task.id, task.rounds)) };
}
