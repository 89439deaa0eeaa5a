import type { TaskOperation } from '../../protocol/operations/tasks.ts';
import type { Args } from '../../protocol/operations.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import type { Progress } from '../../tasks/gate/commands.ts';
import type { Repository, Task } from '../../tasks/task.ts';
import type { Caller } from '../who.ts';

export interface Context extends Repository {
  caller: Caller;
  progress: Progress;
  /** The task that is named, or else the caller's own. */
  find(reference?: string): Task;
}

export type LoopOperation = Exclude<TaskOperation, 'hook scope'>;
export type TaskHandlers = { [Op in LoopOperation]: (args: Args<Op>, context: Context) => Outcome | Promise<Outcome> };
