// The task commands. Their bundle has no execa, so that they start quickly.
import { fstatSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { clearProgress, drawProgress, withBlockingProgress } from '../../base/progress.ts';
import { plainText } from '../../protocol/text.ts';
import { completeArgs, present, readCommandLine, runMain } from '../run.ts';
import type { LoopOperation } from './context.ts';
import { performTask } from './perform.ts';

const LOW_PRIORITY = 19;
const DOING: Partial<Record<LoopOperation, string>> = {
  run: 'Preparing the worktrees',
  land: 'Handing the work over',
  reassign: 'Handing the task over',
  done: 'Handing the work over',
  gate: 'Running the gate',
  close: 'Landing the task',
  sync: 'Looking at the pull requests',
  undo: 'Reverting the task',
  deploy: 'Deploying',
  drop: 'Dropping the task',
  conflicts: 'Trying the branches together',
  collisions: 'Reading the other branches',
  preflight: 'Checking the environment',
};

runMain(async () => {
  const command = readCommandLine();
  if (typeof command === 'string') return;
  // Only a warning depends on it. A gate keeps the usual priority, or its tests would time out beside busy agents.
  if (command.op === 'conflicts') setPriority(Math.max(getPriority(), LOW_PRIORITY));
  const op = command.op as LoopOperation;
  const args = completeArgs(command);
  present(await withBlockingProgress(DOING[op], () => performTask(op, args, showOutput)), command.json);
  // All is written, and Node would take a millisecond or two to wind down.
  process.exit();
});

/** Output is shown as it comes only to someone who is watching. The end of it is in the result either way. */
function showOutput(output: string): void {
  if (!fstatSync(2).isCharacterDevice()) return;
  const text = plainText(output);
  clearProgress(text);
  process.stderr.write(text);
  drawProgress();
}
