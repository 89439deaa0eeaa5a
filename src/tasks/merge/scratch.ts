import { rmSync } from 'node:fs';
import { commitOf, git, tryGit } from '../../base/git.ts';
import { branchIn, checkoutsOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Repository } from '../task.ts';
import { type Base, fetchBranch } from '../worktrees/base.ts';
import { discardIgnoredFolders } from '../worktrees/trash.ts';
import { NO_HOOKS, NOT_SPARSE, scratchPath, withWorktrees } from '../worktrees/worktree.ts';

/** A clean checkout of the base's tip, where a landing is tried. */
export interface Scratch {
  dir: string;
  base: string;
}

/** How the name of the branch ends that the checkout is on while it commits. */
const BRANCH_ENDING = '-landing';

/** Only under the landing lock. The checkout is made on demand, and is gone afterwards. */
export async function withScratch<T>(
  subject: Repository & { terms: Base },
  work: (open: () => Promise<Scratch>) => Promise<T>,
): Promise<T> {
  const { project, terms } = subject;
  const dir = scratchPath(subject);
  const clear = () => {
    const checkout = checkoutsOf(project).find((each) => each.dir === dir);
    const branch = checkout && branchIn(checkout.gitDir);
    // Only ever what we made.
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

/** Hooks often check the branch's name, or take a ticket's number from it. So it is named after the task's for a while. */
export async function onBranchLike<T>({ dir }: Scratch, branch: string, work: () => Promise<T>): Promise<T> {
  const name = branch + BRANCH_ENDING;
  if (!tryGit(dir, [...NO_HOOKS, 'switch', '--quiet', '--create', name]).ok) return work();
  const result = await work();
  git(dir, ['update-ref', '--no-deref', 'HEAD', 'HEAD']);
  git(dir, ['update-ref', '-d', `refs/heads/${name}`]);
  return result;
}
