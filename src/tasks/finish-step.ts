import { withLock } from '../base/lock.ts';
import { withRemovalHooks } from './extensions.ts';
import type { Progress } from './gate/commands.ts';
import { recoverMerge } from './merge/merge.ts';
import { gateAndOpenReview } from './steps.ts';
import { findTask, type Task } from './task.ts';
import { cleanUp } from './worktrees/remove.ts';

/**
 * Finishes the gate or the merge that the ledger says is under way. The lock waits for a job that a killed server has
 * left running.
 */
export function finishStep(task: Task, by: string, progress?: Progress): Promise<Task> {
  const { id, project } = task;
  const latest = () => findTask(task, id);
  return withLock(project.stateDir, `settle-${id}`, async () => {
    if (!latest().record.intent)
      return latest().record.isHandedOver ? gateAndOpenReview(latest(), by, progress) : latest();
    const recovered = await withLock(project.stateDir, 'landing', () => recoverMerge(latest(), by));
    if (recovered.record.merged) await withRemovalHooks(recovered, () => cleanUp(recovered));
    return recovered;
  });
}
