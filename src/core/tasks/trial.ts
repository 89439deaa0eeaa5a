import { rmSync } from 'node:fs';
import { CrewError } from '../../protocol/errors.ts';
import { summarize } from '../../protocol/text.ts';
import { branchIn, checkoutsOf, commitOf, git, gitPaths, tryGit } from '../git.ts';
import { fetchBranch } from './base.ts';
import { commandsFor, inGateSlot } from './checks.ts';
import { type Progress, runCommands } from './gate.ts';
import { mergeIntoWorktree } from './merging.ts';
import { changedBetween, isInScope } from './scope.ts';
import { sendBack } from './steps.ts';
import { findTask, type Task } from './task.ts';
import { committer, copyIncluded, NO_HOOKS, scratchPath, withWorktrees } from './worktree.ts';

/** A clean checkout of the base's tip, where a landing is tried. */
export interface Scratch {
  dir: string;
  base: string;
}

/** Only under the landing lock. The checkout is made on demand, and is gone afterwards. */
export async function withScratch<T>(task: Task, work: (open: () => Promise<Scratch>) => Promise<T>): Promise<T> {
  const { project, terms } = task;
  const dir = scratchPath(task);
  const clear = () => {
    // Only ever what we made: a detached checkout under this name.
    if (!checkoutsOf(project).some((checkout) => checkout.dir === dir && !branchIn(checkout.gitDir))) return;
    if (!tryGit(project.root, ['worktree', 'remove', '--force', '--force', dir]).ok)
      rmSync(dir, { recursive: true, force: true });
  };
  const open = async () => {
    const base = terms.remote
      ? fetchBranch(project.root, terms.remote, terms.base)
      : commitOf(project.root, `refs/heads/${terms.base}`);
    if (!base) throw new CrewError(`The base branch ${terms.base} does not exist here. Fetch it, or mend baseBranch.`);
    const add = [...NO_HOOKS, 'worktree', 'add', '--force', '--force', '--quiet', '--detach', dir, base];
    await withWorktrees(project, () => git(project.root, add));
    return { dir, base };
  };
  await withWorktrees(project, clear);
  return work(open).finally(() => withWorktrees(project, clear));
}

/** Merges the work there, and gates the result. Returns the merge commit, or gives the task back to its worker and throws. */
export async function tryMerge(
  task: Task,
  head: string,
  scratch: Scratch,
  by: string,
  progress?: Progress,
): Promise<string> {
  const { id, terms } = task;
  const { dir, base } = scratch;
  const refuse = (reason: string) => {
    handBack(findTask(task, id), { commit: base, name: terms.base }, `Your work did not land. ${reason}`, by);
    return new CrewError(`Task ${id} did not land, and is back with its worker. ${reason}`, 'failed');
  };
  const env = committer(dir);
  const flags = ['--no-ff', '--no-commit', '--no-verify-signatures'];
  const merge = tryGit(dir, [...NO_HOOKS, '-c', 'rerere.enabled=false', 'merge', ...flags, head], { env });
  if (!commitOf(dir, 'MERGE_HEAD')) throw new CrewError(`Task ${id} cannot be merged: ${merge.error}`, 'failed');
  restoreBookkeeping(task, dir, base);
  const conflicts = gitPaths(dir, ['diff', '--name-only', '-z', '--diff-filter=U']);
  if (conflicts.length > 0) throw refuse(`It conflicts with ${terms.base} in ${summarize(conflicts)}.`);
  git(dir, [...NO_HOOKS, 'commit', '--quiet', '--message', `Merge task ${id}: ${terms.title}`], { env });
  const commit = commitOf(dir, 'HEAD')!;
  // A rename on the base can carry an edit to a file that was never approved.
  const strays = changedBetween(task, dir, base, commit).filter((path) => !isInScope(task, path));
  if (strays.length > 0) throw refuse(`Merged with ${terms.base}, it changes ${summarize(strays)}, outside its files.`);
  // Even on an unmoved base: the gate may have passed thanks to an ignored file, which does not land.
  const failure = await failureIn(task, scratch, progress);
  if (failure) throw refuse(`Merged with ${terms.base} in a clean checkout, it fails the gate:\n${failure}`);
  return commit;
}

/** The output of the command that fails on what has been committed there, if any does. */
export async function failureIn(task: Task, { dir, base }: Scratch, progress?: Progress): Promise<string | undefined> {
  const commands = [...task.terms.prepare, ...commandsFor(task.terms, changedBetween(task, dir, base, 'HEAD'))];
  copyIncluded(task.project, dir);
  const { ok, output } = await inGateSlot(task, () => runCommands(task, commands, dir, progress), progress);
  return ok ? undefined : output;
}

/** The worker may be unable to run git, so what it lacks is merged into its worktree for it, conflicts and all. */
export function handBack(task: Task, lacking: { commit: string; name: string }, reason: string, by: string): Task {
  const obstacle = mergeIntoWorktree(task, lacking.commit);
  const advice = obstacle
    ? `${lacking.name} could not be merged into your worktree: ${obstacle}\nMerge it and mend this`
    : `${lacking.name} has been merged into your worktree. Mend this there`;
  return sendBack(task, `${reason}\n\n${advice}, removing any conflict markers, then call done again.`, by);
}

function restoreBookkeeping({ terms }: Task, dir: string, base: string): void {
  git(dir, ['reset', '--quiet', base, '--', ...terms.bookkeeping]);
  const tracked = gitPaths(dir, ['ls-files', '-z', '--', ...terms.bookkeeping]);
  if (tracked.length > 0) git(dir, [...NO_HOOKS, 'checkout', '--quiet', '--', ...tracked]);
}
