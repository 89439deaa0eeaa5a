// What a worker is told about its changes outside the task's files.
import { summarize } from '../../protocol/text.ts';
import { changedBetween, judgeScope, stateOf, worktreeOf } from '../gate/scope.ts';
import type { Task } from '../task.ts';
import { forkPoint } from '../worktrees/base.ts';
import { objectionsTo } from './harmless.ts';

/** An install into a folder that git does not ignore leaves tens of thousands, and only the first are named. */
const MAX_JUDGED = 500;

export function straysOf(task: Task): string[] {
  const dir = worktreeOf(task);
  const state = stateOf(task, dir);
  return judgeScope(task, changedBetween(task, dir, forkPoint(task, dir), state.head), state).strays;
}

/** Says which files would need the person, so that a formatter's sweep over them is undone instead of asked for. */
export function describeStrays(task: Task, paths: string[]): string {
  const head = `Outside the task's files: ${summarize(paths)}.`;
  if (task.config.scopeRequests === 'ask')
    return `${head} Undo those changes, or ask for the files with request-scope.`;
  const objections = objectionsTo(task, paths.slice(0, MAX_JUDGED));
  const advice = `${head} Ask with request-scope for those that the work needs, and undo the other changes.`;
  if (objections.size === 0) return `${advice} They are granted at once.`;
  const held = summarize([...objections].map(([path, objection]) => `${path} ${objection}`));
  const rest = objections.size < paths.length ? ' The others are granted at once.' : '';
  return `${advice} These would wait for the person, so undo them if you can: ${held}.${rest}`;
}
