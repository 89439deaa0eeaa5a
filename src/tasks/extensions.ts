// Features that build on tasks add to them here, so that the task loop need not know of plans or the memory graph.
import type { Task } from './task.ts';

export interface TaskExtension {
  /** May add to a new draft. Returns a remark for its author. */
  onDraft?(task: Task): string | undefined;
  /** A section of a worker's or a reviewer's brief. */
  brief?(task: Task, reader: 'worker' | 'reviewer'): string;
  /** Takes what it needs from a worktree, and then calls `remove`, or says why not. Returns the remarks of both. */
  aroundRemoval?(task: Task, remove: () => Promise<string>): Promise<string>;
}

export const extensions: TaskExtension[] = [];

export function withRemovalHooks(task: Task, remove: () => Promise<string>): Promise<string> {
  return extensions.reduce(
    (inner, { aroundRemoval }) => (aroundRemoval ? () => aroundRemoval(task, inner) : inner),
    remove,
  )();
}
