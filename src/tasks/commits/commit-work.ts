import { git, tryGit } from '../../base/git.ts';
import { describeStrays, isInScope, stateOf, worktreeOf } from '../gate/scope.ts';
import { conflictMarkers } from '../merge/into-worktree.ts';
import type { Task } from '../task.ts';
import { commit } from './commit.ts';
import { messagesFor } from './commit-message.ts';

/** Commits for the worker, whose sandbox may forbid that. Returns the reason if the work cannot be committed. */
export async function commitWork(task: Task): Promise<string | undefined> {
  const dir = worktreeOf(task);
  const { dirty } = stateOf(task, dir);
  const isMerging = tryGit(dir, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']).ok;
  // During a merge, the base's own changes are staged too. The gate judges the result.
  const strays = isMerging ? [] : dirty.filter((path) => !isInScope(task, path));
  if (strays.length > 0) return describeStrays(strays);
  const unresolved = isMerging ? conflictMarkers(task, dir) : [];
  if (unresolved.length > 0) return `Conflict markers are left:\n${unresolved.join('\n')}`;
  if (dirty.length === 0 && !isMerging) return undefined;
  git(dir, ['add', '--all']);
  if (!isMerging) git(dir, ['reset', '--quiet', '--', ...task.terms.bookkeeping]);
  const refusal = await commit(task, dir, messagesFor(task));
  return refusal && `A git hook of the repository refuses the commit:\n${refusal}`;
}
