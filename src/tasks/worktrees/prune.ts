// Removes crew's worktrees and branches whose work is all merged.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { branchesOf, commitOf, git, gitPaths, isAncestor, tryGit } from '../../base/git.ts';
import { isWithin } from '../../base/inside.ts';
import { type Checkout, checkoutOf, markedTask } from '../../project/checkouts.ts';
import { isLive } from '../schedule.ts';
import { listTasks, type Repository, type Task } from '../task.ts';
import { baseOf, baseRefs, forkRef } from './base.ts';
import { hidesEdits, removeWorktree } from './remove.ts';
import { memberWorktrees, withWorktrees } from './worktree.ts';

interface Leftover {
  branch: string;
  worktree: string | null;
  /** Why the branch stays. Null when it is removed, or would be. */
  kept: string | null;
  /** Where its ignored files went, if it had any that cannot be made again. */
  ignored?: string;
}

/** `users` are the members, running or not. */
export function prune(
  repository: Repository,
  users: { name: string; cwd: string }[],
  isDryRun: boolean,
): Promise<Leftover[]> {
  const { project } = repository;
  return withWorktrees(project, async () => {
    const branches = branchesOf(project.root);
    const { tasks } = listTasks(repository);
    // A member's branch can become several tasks in turn. The last task decides.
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

function reasonToKeep(repository: Repository, branch: string, task?: Task, checkout?: Checkout): string | undefined {
  if (task && (isLive(task) || !(task.record.merged || task.record.isDropped || task.record.status === 'done')))
    return `task ${task.id} is ${task.record.status}`;
  if (checkout) {
    const { dir, gitDir } = checkout;
    const isOurs = markedTask(checkout) || memberWorktrees(repository).some((each) => each.dir === dir);
    if (!isOurs) return 'it is checked out in a folder that crew did not make';
    if (git(dir, ['status', '--porcelain', '--untracked-files=all'])) return 'it has uncommitted changes';
    if (existsSync(join(gitDir, 'locked'))) return 'it is locked';
    if (hidesEdits(dir)) return 'git has been told to overlook some of its files';
    if (gitPaths(dir, ['ls-files', '-z', '--others']).some((path) => path.endsWith('/')))
      return 'it holds another repository';
  }
  return isMerged(repository, branch, task) ? undefined : 'it has commits that are not merged';
}

function isMerged({ project: { root }, config }: Repository, branch: string, task: Task | undefined): boolean {
  // A squash leaves the branch's commits out of the base, but what was merged has a ref of its own.
  const refs = baseRefs(task?.terms ?? baseOf(config));
  if (task?.record.merged) refs.push(`refs/crew/landed/${task.id}`);
  return refs.some((ref) => commitOf(root, ref) && isAncestor(root, `refs/heads/${branch}`, ref));
}

/** Removes a member's branch if its work is merged, so that the member begins again from the base. */
export async function pruneMergedBranch(repository: Repository, branch: string): Promise<void> {
  const { project } = repository;
  const task = listTasks(repository).tasks.findLast(({ terms }) => terms.branch === branch);
  if (!task?.record.merged || !branchesOf(project.root).has(branch) || checkoutOf(project, branch)) return;
  if (isMerged(repository, branch, task)) await remove(repository, branch);
}

async function remove(
  repository: Repository,
  branch: string,
  checkout?: Checkout,
): Promise<Pick<Leftover, 'kept' | 'ignored'>> {
  const { project } = repository;
  const { kept, ignored } = checkout ? await removeWorktree(repository, checkout, basename(checkout.dir), branch) : {};
  if (kept) return { kept: 'it could not be removed safely', ignored };
  // git refuses a branch that is being rebased or bisected somewhere.
  const { ok, error } = tryGit(project.root, ['branch', '--delete', '--force', '--', branch]);
  if (ok) git(project.root, ['update-ref', '-d', forkRef(branch)]);
  return { kept: ok ? null : error, ignored };
}
