import { summarize } from '../../protocol/text.ts';
import { commitFaults } from '../commits/message.ts';
import { git, tryGit } from '../git.ts';
import { conflictMarkers } from './merging.ts';
import { isInScope, stateOf, worktreeOf } from './scope.ts';
import type { Task } from './task.ts';
import { committer, NO_HOOKS } from './worktree.ts';

/** A sandbox keeps a worker from committing. Returns why its work cannot be committed. */
export function commitWork(task: Task): string | undefined {
  const dir = worktreeOf(task);
  const { dirty } = stateOf(task, dir);
  const isMerging = tryGit(dir, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']).ok;
  // During a merge, the base's own changes are staged too. The gate judges the result.
  const strays = isMerging ? [] : dirty.filter((path) => !isInScope(task, path));
  if (strays.length > 0)
    return `Outside the task's files: ${summarize(strays)}. Undo those changes, or ask for the files with request-scope.`;
  const unresolved = isMerging ? conflictMarkers(task, dir) : [];
  if (unresolved.length > 0) return `Conflict markers are left:\n${unresolved.join('\n')}`;
  if (dirty.length === 0 && !isMerging) return undefined;
  git(dir, ['add', '--all']);
  if (!isMerging) git(dir, ['reset', '--quiet', '--', ...task.terms.bookkeeping]);
  // The gate is the check. A hook written for people could refuse this message, or wait for a terminal.
  git(dir, [...NO_HOOKS, 'commit', '--quiet', '--allow-empty', '--message', subjectOf(task)], { env: committer(dir) });
  return undefined;
}

/** The title, in the form of the commit convention where there is one. */
export function subjectOf({ terms: { title }, config, project }: Task): string {
  if (commitFaults(title, config, project.root).length === 0) return title;
  const { types, subjectMax } = config.commit;
  const type = [/^\w*/.exec(title)![0].toLowerCase(), 'feat'].find((word) => types.includes(word)) ?? types[0];
  const summary = title.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());
  return `${type}: ${summary}`.slice(0, subjectMax).replace(/[.\s]+$/, '');
}
