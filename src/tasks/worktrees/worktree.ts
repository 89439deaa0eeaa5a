// Makes a branch's worktree, with the ignored files that it needs to run.
import { constants, cpSync, existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { commitOf, git, gitPaths, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { isInWorkingTree, resolveLinks } from '../../base/inside.ts';
import { withLock } from '../../base/lock.ts';
import { branchIn, type Checkout, checkoutOf, checkoutsOf, markedTask, markTask } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Repository } from '../task.ts';
import { requireTrustedFolder } from '../trust.ts';
import { type Branched, fetchBranch, markFork, tipOf } from './base.ts';
import { copyLocalSettings } from './local-settings.ts';

const INCLUDE_FILE = '.worktreeinclude';
export const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];
/** A new worktree would be as sparse as the main checkout, and a gate there would miss tests. */
export const NOT_SPARSE = ['-c', 'core.sparseCheckout=false'];

/** A task, or a member that has no task. A member's `id` is its name. */
export type WorktreeOwner = Repository & Branched & { id: string; isMember?: boolean };

export function worktreePath({ project, config }: Repository, label: string): string {
  // git names a worktree by its real path, and on macOS even /tmp is a link.
  const folder = resolveLinks(resolve(project.root, config.worktreeDir));
  return join(folder, `${(config.project || basename(project.root)).replaceAll('/', '-')}-${label}`);
}

/** git cannot add one worktree while another comes or goes. */
export function withWorktrees<T>(project: Project, work: () => T | Promise<T>): Promise<T> {
  return withLock(project.stateDir, 'worktrees', work);
}

/** Returns the checkout of a branch, making both if need be, and copies in the ignored files that it needs to run. */
export function ensureWorktree(owner: WorktreeOwner): Promise<Checkout> {
  const { project, id, terms, isMember } = owner;
  const { root } = project;
  const { branch, base, remote } = terms;
  if (!checkoutOf(project, branch)) {
    requireTrustedFolder(owner);
    // Work can begin offline, from the last fetch. The merge fetches again, and gates the work with whatever is new.
    if (remote) attempt(() => fetchBranch(root, remote, base));
  }
  return withWorktrees(project, () => {
    if (branch.startsWith('-') || !tryGit(root, ['check-ref-format', `refs/heads/${branch}`]).ok)
      throw new CrewError(`"${branch}" cannot be the name of a branch.`);
    if (!checkoutOf(project, branch)) addWorktree(root, worktreePath(owner, id), terms);
    const checkout = checkoutOf(project, branch)!;
    if (checkout.dir === root) return checkout;
    copyIncluded(project, checkout.dir);
    copyLocalSettings(project, checkout);
    if (!isMember) markTask(checkout, id);
    return checkout;
  });
}

function addWorktree(root: string, path: string, terms: Branched['terms']): void {
  const { branch, base } = terms;
  const start = tipOf(root, terms);
  if (!start) throw new CrewError(`The base branch ${base} does not exist, or has no commit. Mend baseBranch.`);
  if (existsSync(path))
    throw new CrewError(
      `${path} is in the way of the worktree for ${branch}. Move it, or check that branch out there.`,
      'failed',
    );
  const isNew = !commitOf(root, `refs/heads/${branch}`);
  if (isNew) markFork(root, branch, start);
  const what = isNew ? ['-b', branch, path, start] : [path, branch];
  // --force takes over the entry of a worktree whose folder was deleted. No hook runs on a branch's unreviewed code.
  git(root, [...NOT_SPARSE, 'worktree', 'add', '--force', '--quiet', ...what], { env: isNew ? FOR_HOOKS : {} });
}

/** The worktrees that `summon --worktree` has made, and that have not become tasks. */
export function memberWorktrees(repository: Repository): (Checkout & { branch: string })[] {
  const { branchPrefix } = repository.config;
  const stem = basename(worktreePath(repository, ''));
  return checkoutsOf(repository.project).flatMap((checkout) => {
    const branch = branchPrefix + basename(checkout.dir).slice(stem.length);
    const isOurs =
      basename(checkout.dir).startsWith(stem) && branchIn(checkout.gitDir) === branch && !markedTask(checkout);
    return isOurs ? { ...checkout, branch } : [];
  });
}

/** The files that are both ignored and named in `.worktreeinclude`, such as `.env`. */
export function includedFiles({ root }: Project): string[] {
  if (!existsSync(join(root, INCLUDE_FILE))) return [];
  const named = gitPaths(root, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${INCLUDE_FILE}`]);
  const { out } = tryGit(root, ['check-ignore', '-z', '--stdin'], {
    input: named.join('\0'),
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  return out.split('\0').filter((found) => found && !found.endsWith('/'));
}

export function copyIncluded(project: Project, dir: string): void {
  const { root } = project;
  for (const path of includedFiles(project)) {
    // The branch may have a link where the main checkout has a folder.
    if (!isInWorkingTree(resolveLinks(join(dir, path)), dir)) continue;
    const options = { force: false, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE };
    cpSync(join(root, path), join(dir, path), options);
  }
}
