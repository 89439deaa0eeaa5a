// A repository's main checkout and its worktrees, read from git's files so that no hook or key waits for git.

import { existsSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { namesIn, readText } from '../base/files.ts';
import { lookUpInGit } from '../base/git-async.ts';
import { isWithin, resolveLinks } from '../base/inside.ts';
import { findCheckout, type Project } from './project.ts';

/** Says which task a worktree is for. It is in the worktree's own git folder, so it works on a detached HEAD too. */
const TASK_MARK = 'crew-task';

export interface Checkout {
  dir: string;
  gitDir: string;
}

/** The checkout in which a branch is checked out. */
export function checkoutOf(project: Project, branch: string): Checkout | undefined {
  return checkoutsOf(project).find(({ gitDir }) => branchIn(gitDir) === branch);
}

/** The checkout whose top folder is `dir`. */
export function checkoutAt(project: Project, dir: string | undefined): Checkout | undefined {
  return checkoutsOf(project).find((checkout) => checkout.dir === dir);
}

export function checkoutsOf({ root, stateDir }: Project): Checkout[] {
  const commonDir = dirname(stateDir);
  const all = linkedCheckouts(commonDir);
  // A bare repository has no main checkout.
  if (!all.some(({ dir }) => dir === root)) all.unshift({ dir: root, gitDir: commonDir });
  const isThere = ({ dir, gitDir }: Checkout) => existsSync(join(dir, '.git')) && existsSync(join(gitDir, 'HEAD'));
  return all.filter((checkout) => isThere(checkout) && !belongsElsewhere(checkout));
}

/** Undefined on a detached HEAD. */
export function branchIn(gitDir: string): string | undefined {
  const branch = /^ref: refs\/heads\/(.+)/.exec(readText(join(gitDir, 'HEAD')) ?? '')?.[1];
  // With git's reftable format, the HEAD file is only a placeholder.
  return branch === '.invalid' ? lookUpInGit(gitDir, ['--git-dir=.', 'symbolic-ref', '--short', 'HEAD']) : branch;
}

/** A rebase detaches HEAD, and sets this branch when it ends or is aborted. */
export function branchBeingRebased(gitDir: string): string | undefined {
  const names = ['rebase-merge', 'rebase-apply'].map((folder) => readText(join(gitDir, folder, 'head-name')));
  return /^refs\/heads\/(.+)/m.exec(names.join('\n'))?.[1];
}

/** The worktrees that a repository lists, whether or not they are still there. */
export function linkedCheckouts(commonDir: string): Checkout[] {
  const linked = join(commonDir, 'worktrees');
  return namesIn(linked).flatMap((name) => {
    // Another process may be adding or removing this worktree right now.
    const gitDir = join(linked, name);
    const pointer = readText(join(gitDir, 'gitdir'))?.trim();
    return pointer ? { dir: dirname(resolve(gitDir, pointer)), gitDir } : [];
  });
}

/** A copy of a project still lists the original's worktrees. */
function belongsElsewhere({ dir, gitDir }: Checkout): boolean {
  const target = gitDirNamedIn(join(dir, '.git')) ?? gitDir;
  return target !== gitDir && existsSync(target) && realpathSync(target) !== realpathSync(gitDir);
}

/** Where a worktree's `.git` file leads. */
export function gitDirNamedIn(link: string): string | undefined {
  if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return undefined;
  const target = /^gitdir: (.+)/.exec(readText(link) ?? '')?.[1];
  return target && resolve(dirname(link), target);
}

/** Finds the checkout that holds a path, after resolving links. Undefined for a path outside the repository. */
export function locateInProject(project: Project, path: string): { checkout: string; path: string } | undefined {
  const real = resolveLinks(path);
  const found = findCheckout(real);
  const checkout = found && join(found.commonDir, 'crew') === project.stateDir ? found.dir : project.root;
  return isWithin(real, checkout) ? { checkout, path: relative(checkout, real) || '.' } : undefined;
}

export function markTask({ gitDir }: Checkout, id: string): void {
  writeFileSync(join(gitDir, TASK_MARK), id);
}

export function markedTask({ gitDir }: Checkout): string | undefined {
  return readText(join(gitDir, TASK_MARK));
}
