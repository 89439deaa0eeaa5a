// The scratch checkout in which a merge or a new gate is tried.
import { rmSync } from 'node:fs';
import { commitOf, git, tryGit } from '../../base/git.ts';
import { branchIn, checkoutAt } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Repository } from '../task.ts';
import { requireTrustedFolder } from '../trust.ts';
import { type Base, fetchBranch } from '../worktrees/base.ts';
import { discardIgnoredFolders } from '../worktrees/ignored.ts';
import { NO_HOOKS, NOT_SPARSE, withWorktrees, worktreePath } from '../worktrees/worktree.ts';

/** A clean checkout of the base's tip, where a merge is tried. */
export interface Scratch {
  dir: string;
  base: string;
}

/** Ends the name of the temporary branch that the scratch checkout commits on. */
const BRANCH_ENDING = '-landing';

/** The caller must hold the `landing` lock. The checkout is made on demand, and is removed afterwards. */
export async function withScratch<T>(
  subject: Repository & { terms: Base },
  work: (open: () => Promise<Scratch>) => Promise<T>,
): Promise<T> {
  const { project, terms } = subject;
  const dir = scratchPath(subject);
  const clear = () => {
    const checkout = checkoutAt(project, dir);
    const branch = checkout && branchIn(checkout.gitDir);
    // A checkout that crew did not make is never removed.
    if (!checkout || (branch && !branch.endsWith(BRANCH_ENDING))) return;
    discardIgnoredFolders(project, dir);
    if (!tryGit(project.root, ['worktree', 'remove', '--force', '--force', dir]).ok)
      rmSync(dir, { recursive: true, force: true });
    if (branch) git(project.root, ['update-ref', '-d', `refs/heads/${branch}`]);
  };
  const open = async () => {
    const base = terms.remote
      ? fetchBranch(project.root, terms.remote, terms.base)
      : commitOf(project.root, `refs/heads/${terms.base}`);
    if (!base) throw new CrewError(`The base branch ${terms.base} does not exist here. Fetch it, or mend baseBranch.`);
    const add = [...NO_HOOKS, ...NOT_SPARSE, 'worktree', 'add', '--force', '--force', '--quiet', '--detach', dir, base];
    await withWorktrees(project, () => git(project.root, add));
    return { dir, base };
  };
  await withWorktrees(project, clear);
  return work(open).finally(() => withWorktrees(project, clear));
}

/**
 * Does the work on a temporary branch named after the task's. Hooks often check the branch's name, or take a ticket
 * number from it.
 */
export async function onBranchLike<T>({ dir }: Scratch, branch: string, work: () => Promise<T>): Promise<T> {
  const name = branch + BRANCH_ENDING;
  if (!tryGit(dir, [...NO_HOOKS, 'switch', '--quiet', '--create', name]).ok) return work();
  const result = await work();
  git(dir, ['update-ref', '--no-deref', 'HEAD', 'HEAD']);
  git(dir, ['update-ref', '-d', `refs/heads/${name}`]);
  return result;
}

/**
 * Where merges are tried. This folder is removed by force, so a dot takes the place of the dash that other worktrees
 * have.
 */
function scratchPath(repository: Repository): string {
  requireTrustedFolder(repository);
  return worktreePath(repository, '').replace(/-$/, '.landing');
}
