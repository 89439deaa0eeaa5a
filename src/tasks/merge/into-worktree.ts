// Merges commits into a task's worktree, and tells its worker.

import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { commitOf, gitPaths, isAncestor, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { summarize } from '../../protocol/text.ts';
import { commit, commitTree, committer } from '../commits/commit.ts';
import { messagesFor } from '../commits/commit-message.ts';
import { withHooks } from '../commits/confined-hooks.ts';
import { checkoutOfTask, worktreeOf } from '../gate/scope.ts';
import { sendBack } from '../steps.ts';
import type { Task } from '../task.ts';
import { forkPoint, markFork } from '../worktrees/base.ts';
import { ignoredEntries } from '../worktrees/ignored.ts';
import { copyLocalSettings, removeLocalSettings } from '../worktrees/local-settings.ts';
import { withWorktrees } from '../worktrees/worktree.ts';

/** No setting of the person's may turn a merge into a squash or a stash, or let it overwrite a file. */
export function mergeArgs(branch: string): string[] {
  const flags = ['--quiet', '--no-edit', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
  return ['-c', `branch.${branch}.mergeOptions=`, 'merge', ...flags];
}

/** Merges a commit into the task's worktree, leaving conflicts to its worker. Returns why it could not even begin. */
export async function mergeIntoWorktree(task: Task, incoming: string): Promise<string | undefined> {
  const checkout = checkoutOfTask(task);
  // A copied settings file would be in the way once the person has committed it.
  removeLocalSettings(checkout);
  return merge(task, checkout.dir, incoming).finally(() =>
    withWorktrees(task.project, () => copyLocalSettings(task.project, checkout)),
  );
}

async function merge(task: Task, dir: string, incoming: string): Promise<string | undefined> {
  const { terms } = task;
  const inTheWay = ignoredInTheWay(dir, incoming);
  if (inTheWay.length > 0) return `it would overwrite ${summarize(inTheWay)}, which git ignores here.`;
  // Uncommitted notes in the task file would stop the merge. They are committed to the branch, and never reach the
  // base.
  const uncommitted = ['ls-files', '-z', '--modified', '--others', '--exclude-standard'];
  const notes = gitPaths(dir, [...uncommitted, '--', ...terms.bookkeeping]);
  if (notes.length > 0 && tryGit(dir, ['add', '--', ...notes]).ok) await commit(task, dir, messagesFor(task), notes);
  const { ok, error } = await withHooks(task, dir, async ({ flags, env }) =>
    tryGit(dir, [...flags, ...mergeArgs(terms.branch), '--ff', '--no-commit', incoming], {
      env: { ...env, ...committer(dir), ...FOR_HOOKS },
    }),
  );
  if (!commitOf(dir, 'MERGE_HEAD')) return ok ? undefined : error;
  // If a hook refuses, the merge stays staged, and the worker hears the reason when it hands the work over.
  if (ok) await commit(task, dir, [`Merge ${terms.base} into ${terms.branch}`, ...messagesFor(task)]);
  return undefined;
}

/** git spares ignored files only in a fast-forward. */
function ignoredInTheWay(dir: string, incoming: string): string[] {
  const ignored = new Set(ignoredEntries(dir).map((entry) => entry.replace(/\/$/, '')));
  if (ignored.size === 0) return [];
  const isIgnored = (path: string): boolean => path !== '.' && (ignored.has(path) || isIgnored(dirname(path)));
  const added = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--diff-filter=A', 'HEAD', incoming];
  return gitPaths(dir, added).filter((path) => isIgnored(path) && attempt(() => lstatSync(join(dir, path))));
}

/** During a merge, the lines that look like conflict markers and came from neither side. */
export function conflictMarkers({ terms }: Task, dir: string): string[] {
  const [ours, theirs] = ['HEAD', 'MERGE_HEAD'].map((side) =>
    tryGit(dir, ['diff', '--no-color', '--check', side, '--'])
      .out.split('\n')
      .filter((line) => line.endsWith(': leftover conflict marker')),
  );
  return ours!.filter(
    (line) => theirs!.includes(line) && !terms.bookkeeping.some((path) => line.startsWith(`${path}:`)),
  );
}

/**
 * Sends the task back with a commit of the base merged in, conflicts and all, since the worker may be unable to run git.
 * What has been taken off the base leaves the worktree too.
 */
export async function handBack(task: Task, base: string, reason: string, by: string): Promise<Task> {
  const dir = worktreeOf(task);
  const from = forkPoint(task, dir);
  // If the base was rewritten, git would keep the removed commits' changes. A commit with both as parents prevents
  // that.
  const successor = isAncestor(dir, from, base)
    ? base
    : await commitTree(dir, `${base}^{tree}`, [from, base], `Follow ${task.terms.base}`);
  markFork(dir, task.terms.branch, successor);
  return sendBack(task, `${reason}\n\n${await mergeForWorker(task, successor, task.terms.base)}`, by);
}

/** Merges a commit into the task's worktree. Returns the words that tell the worker so, or what kept crew from it. */
export async function mergeForWorker(task: Task, incoming: string, name: string): Promise<string> {
  const obstacle = await mergeIntoWorktree(task, incoming);
  const advice = obstacle
    ? `${name} could not be merged into your worktree: ${obstacle}\nMerge it and mend this`
    : `${name} has been merged into your worktree. Mend this there`;
  return `${advice}, removing any conflict markers, then call done again.`;
}
