// Tries a task's merge in the scratch checkout, before the base moves.
import { commitOf, git, gitPaths, tryGit } from '../../base/git.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { summarize } from '../../protocol/text.ts';
import { commit, committer } from '../commits/commit.ts';
import { messagesFor } from '../commits/commit-message.ts';
import { commandsFor, inGateSlot, requireOwnCode } from '../gate/checks.ts';
import { type Progress, runCommands } from '../gate/commands.ts';
import { changedBetween, isInScope } from '../gate/scope.ts';
import { reload, type Task } from '../task.ts';
import { forkPoint, scratchCommit } from '../worktrees/base.ts';
import { compareWithCleanRun } from '../worktrees/made-files.ts';
import { copyIncluded, NO_HOOKS } from '../worktrees/worktree.ts';
import { handBack } from './into-worktree.ts';
import { onBranchLike, type Scratch } from './scratch.ts';

const MAX_QUOTED_DIFF = 8000;

/** One attempt to merge or to revert a task, in its scratch checkout. */
export type MergeTrial = Scratch & { task: Task; by: string; progress?: Progress };

/**
 * Puts the reviewed diff on the base as one commit, and gates that. Nothing else of the branch's history comes along.
 * Returns the commit, or gives the task back to its worker and throws.
 */
export async function tryMerge(trial: MergeTrial, head: string): Promise<string> {
  const { task, dir, base, by } = trial;
  const { id, terms, project } = task;
  const refuse = async (reason: string) => {
    await handBack(reload(task), base, `Your work was not merged. ${reason}`, by);
    return new CrewError(`Task ${id} was not merged, and is back with its worker. ${reason}`, 'failed');
  };
  const change = scratchCommit(dir, `${head}^{tree}`, [forkPoint(task, dir, head)]);
  const pick = [...NO_HOOKS, '-c', 'rerere.enabled=false', 'cherry-pick', '--no-commit', change];
  const { ok, error } = tryGit(dir, pick, { env: committer(dir) });
  if (!ok && conflictsIn(dir).length === 0) throw new CrewError(`Task ${id} cannot be merged: ${error}`, 'failed');
  restoreBookkeeping(task, dir, base);
  const conflicts = conflictsIn(dir);
  if (conflicts.length > 0) throw await refuse(`It conflicts with ${terms.base} in ${summarize(conflicts)}.`);
  const changed = changedBetween(task, dir, base, git(dir, ['write-tree']));
  if (changed.length === 0) throw alreadyOnBase(task, 'changes');
  // A rename on the base can carry an edit to a file that was never approved.
  const strays = changed.filter((path) => !isInScope(task, path));
  if (strays.length > 0)
    throw await refuse(`Merged with ${terms.base}, it changes ${summarize(strays)}, outside its files.`);
  // The gate runs again even if the base has not moved: it may have passed thanks to an ignored file, which is not
  // merged.
  const { made, failure } = await commitAndGate(trial, messagesFor(task));
  if (!made) throw await refuse(`Merged with ${terms.base} in a clean checkout, it ${failure}`);
  const checkout = checkoutOf(project, terms.branch);
  if (checkout && checkout.dir !== project.root) compareWithCleanRun(checkout, dir);
  return made;
}

/** Commits what is staged in the scratch checkout, and gates it. `failure` completes a sentence such as "The change …". */
export function commitAndGate(trial: MergeTrial, messages: string[]): Promise<{ made?: string; failure?: string }> {
  const { task, dir, base, progress } = trial;
  const tree = git(dir, ['write-tree']);
  const commands = commandsFor(task.terms, changedBetween(task, dir, base, tree));
  copyIncluded(task.project, dir);
  const run = async () => {
    // `prepare` runs first, because hooks use the tools that it installs.
    const prepared = await runCommands(task, task.terms.prepare, dir, progress);
    if (!prepared.ok) return { failure: `fails the gate:\n${prepared.output}` };
    const refusal = await onBranchLike(trial, task.terms.branch, () => commit(task, dir, messages));
    if (refusal) return { failure: `is refused by a git hook of the repository:\n${refusal}` };
    const made = commitOf(dir, 'HEAD')!;
    const added = git(dir, ['diff-tree', '--patch', tree, made]).slice(0, MAX_QUOTED_DIFF);
    if (added)
      return {
        failure: `is changed by a git hook of the repository. Only reviewed code is merged, so make this change in the work itself:\n${added}`,
      };
    await requireOwnCode(task, dir, commands);
    const verified = await runCommands(task, commands, dir, progress);
    return verified.ok ? { made } : { failure: `fails the gate:\n${verified.output}` };
  };
  return inGateSlot(task, run, progress);
}

export function alreadyOnBase({ id, terms }: Task, what: 'commits' | 'changes'): CrewError {
  return new CrewError(
    `${terms.base} has the ${what} of task ${id} already. To end it, run: crew drop ${id}`,
    'failed',
  );
}

const conflictsIn = (dir: string): string[] => gitPaths(dir, ['diff', '--name-only', '-z', '--diff-filter=U']);

function restoreBookkeeping({ terms }: Task, dir: string, base: string): void {
  git(dir, ['reset', '--quiet', base, '--', ...terms.bookkeeping]);
  const tracked = gitPaths(dir, ['ls-files', '-z', '--', ...terms.bookkeeping]);
  if (tracked.length > 0) git(dir, [...NO_HOOKS, 'checkout', '--quiet', '--', ...tracked]);
}
