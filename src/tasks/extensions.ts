// Features that build on tasks add to them here, so that the task loop need not know of plans or the memory graph.
import type { Task } from './task.ts';

export interface TaskExtension {
  /** May add to a new draft. Returns a remark for its author. */
  onDraft?(task: Task): string | undefined;
  /** A section of a worker's or a reviewer's brief. */
  brief?(task: Task, reader: 'worker' | 'reviewer'): string;
  /**
   * Wraps the removal of the task's worktree. The extension may skip `remove`. Returns its own remark and that of
   * `remove`.
   */
  aroundRemoval?(task: Task, remove: () => Promise<string>): Promise<string>;
}

/** The command sets `load`. It runs only when a step needs the extensions, which most commands never do. */
export const extensions = { load: async (): Promise<TaskExtension[]> => [] };

export async function withRemovalHooks(task: Task, remove: () => Promise<string>): Promise<string> {
  return (await extensions.load()).reduce(
    (inner, { aroundRemoval }) => (aroundRemoval ? () => aroundRemoval(task, inner) : inner),
    remove,
  )();
}
