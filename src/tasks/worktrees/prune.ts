import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { branchesOf, commitOf, git, gitPaths, isAncestor, tryGit } from '../../base/git.ts';
import { isWithin } from '../../base/inside.ts';
import { type Checkout, checkoutOf } from '../../project/checkouts.ts';
import { isLive } from '../schedule.ts';
import { listTasks, type Repository, type Task } from '../task.ts';
import { baseOf, baseRefs } from './base.ts';
import { forkRef } from './fork-point.ts';
import { hidesEdits, removeWorktree } from './unsaved.ts';
import { markedTask, memberWorktrees, withWorktrees } from './worktree.ts';

export interface Leftover {
  branch: string;
  worktree: string | null;
  /** Why it stays. Null when it is removed, or would be. */
  kept: string | null;
  /** Where its ignored files went, if it had any that cannot be made again. */
  ignored?: string;
}

/** Removes the worktrees and branches of crew's whose work has all landed. `users` are the members, running or not. */
export function prune(
  repository: Repository,
  users: { name: string; cwd: string }[],
  isDryRun: boolean,
): Promise<Leftover[]> {
  const { project } = repository;
  return withWorktrees(project, async () => {
    const branches = branchesOf(project.root);
    const { tasks } = listTasks(repository);
    // A member's branch can become several tasks in turn. The last one speaks for it.
    const owners = new Map<string, Task | undefined>([
      ...memberWorktrees(repository).map(({ branch }) => [branch, undefined] as const),
      ...tasks
        .filter(({ terms, record }) => record.approved && branches.has(terms.branch) && terms.branch !== terms.base)
        .map((task) => [task.terms.branch, task] as const),
    ]);
    const leftovers: Leftover[] = [];
    for (const [branch, task] of owners) {
      const checkout = checkoutOf(project, branch);
      const user = checkout && users.find(({ cwd }) => isWithin(cwd, checkout.dir));
      const reason = user ? `${user.name} works there` : reasonToKeep(repository, branch, task, checkout);
      leftovers.push({
        branch,
        worktree: checkout?.dir ?? null,
        ...(reason || isDryRun ? { kept: reason ?? null } : await remove(repository, branch, checkout)),
      });
    }
    return leftovers;
  });
}

function reasonToKeep(
  repository: Repository,
  branch: string,
  task: Task | undefined,
  checkout: Checkout | undefined,
): string | undefined {
  if (task && (isLive(task) || !(task.record.merged || task.record.isDropped || task.record.status === 'done')))
    return `task ${task.id} is ${task.record.status}`;
  const isOurs =
    checkout && (markedTask(checkout) || memberWorktrees(repository).some(({ dir }) => dir === checkout.dir));
  if (checkout && !isOurs) return 'it is checked out in a folder that crew did not make';
  if (
    checkout &&
    gitPaths(checkout.dir, ['status', '--porcelain', '-z', '--untracked-files=all', '--ignore-submodules=none'])
      .length > 0
  )
    return 'it has uncommitted changes';
  if (checkout && existsSync(join(checkout.gitDir, 'locked'))) return 'it is locked';
  if (checkout && hidesEdits(checkout.dir)) return 'git has been told to overlook some of its files';
  if (checkout && gitPaths(checkout.dir, ['ls-files', '-z', '--others']).some((path) => path.endsWith('/')))
    return 'it holds another repository';
  return hasLanded(repository, branch, task) ? undefined : 'it has commits that are not merged';
}

function hasLanded({ project: { root }, config }: Repository, branch: string, task: Task | undefined): boolean {
  // A squash leaves the branch's commits out of the base, but what was merged has a ref of its own.
  const homes = [
    ...baseRefs(task?.terms ?? baseOf(config)),
    ...(task?.record.merged ? [`refs/crew/landed/${task.id}`] : []),
  ];
  return homes.some((ref) => commitOf(root, ref) && isAncestor(root, `refs/heads/${branch}`, ref));
}

/** A member whose earlier work has landed begins again from the base. */
export async function pruneLandedBranch(repository: Repository, branch: string): Promise<void> {
  const { project } = repository;
  const task = listTasks(repository).tasks.findLast(({ terms }) => terms.branch === branch);
  if (
    task?.record.merged &&
    branchesOf(project.root).has(branch) &&
    !checkoutOf(project, branch) &&
    hasLanded(repository, branch, task)
  )
    await remove(repository, branch, undefined);
}

async function remove(
  repository: Repository,
  branch: string,
  checkout: Checkout | undefined,
): Promise<Pick<Leftover, 'kept' | 'ignored'>> {
  const { project } = repository;
  const { kept, ignored } = checkout ? await removeWorktree(repository, checkout, basename(checkout.dir), branch) : {};
  if (kept) return { kept: 'it could not be removed safely', ignored };
  // git refuses a branch that is being rebased or bisected somewhere.
  const { ok, error } = tryGit(project.root, ['branch', '--delete', '--force', '--', branch]);
  if (ok) git(project.root, ['update-ref', '-d', forkRef(branch)]);
  return { kept: ok ? null : error, ignored };
}
