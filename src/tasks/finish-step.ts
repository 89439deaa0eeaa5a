import { withLock } from '../base/lock.ts';
import { withRemovalHooks } from './extensions.ts';
import type { Progress } from './gate/commands.ts';
import { recoverLanding } from './merge/landing.ts';
import { settle } from './steps.ts';
import { findTask, type Task } from './task.ts';
import { cleanUp } from './worktrees/unsaved.ts';

/** Finishes the gate or the merge that the ledger says is under way. One that a killed server began may still be running. */
export function finishStep(task: Task, by: string, progress?: Progress): Promise<Task> {
  const { id, project } = task;
  const latest = () => findTask(task, id);
  return withLock(project.stateDir, `settle-${id}`, async () => {
    if (!latest().record.intent) return latest().record.isHandedOver ? settle(latest(), by, progress) : latest();
    const recovered = await withLock(project.stateDir, 'landing', () => recoverLanding(latest(), by));
    if (recovered.record.merged) await withRemovalHooks(recovered, () => cleanUp(recovered));
    return recovered;
  });
}
