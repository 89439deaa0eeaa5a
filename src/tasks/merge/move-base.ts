// Moves the base branch, and the person's checkout of it, to a new commit.

import { existsSync, lstatSync, readFileSync, readlinkSync, rmSync, statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { checkoutStatus, commitOf, git, spawnGit, treeChanges, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { branchBeingRebased, type Checkout, checkoutOf, checkoutsOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { summarize } from '../../protocol/text.ts';
import type { Task } from '../task.ts';
import { NO_HOOKS } from '../worktrees/worktree.ts';
import { mergeArgs } from './into-worktree.ts';

/** For new folders, refs and their logs, and the ledger. */
const SPARE_BYTES = 256 * 1024;
/** In `diff-tree`'s raw form, the new object of a file or a link. */
const NEW_BLOB = /^:\d+ 1[02]\d+ \w+ (\w+)/gm;

/** What keeps the base branch, and its checkout, from moving forward from one commit to another. */
export function obstacleToMove({ project, terms }: Task, from: string, to: string): string | undefined {
  const ref = `refs/heads/${terms.base}`;
  if (commitOf(project.root, ref) !== from) return `${terms.base} moved meanwhile.`;
  const rebasing = checkoutsOf(project).find(({ gitDir }) => branchBeingRebased(gitDir) === terms.base);
  if (rebasing) return `${terms.base} is being rebased in ${rebasing.dir}.`;
  const checkout = checkoutOf(project, terms.base);
  if (!checkout) return undefined;
  if (!hasRoom(checkout, from, to)) return `the disk is too full to update ${checkout.dir}.`;
  if (existsSync(indexLock(checkout)))
    return `${indexLock(checkout)} shows that another git is at work. If none is, remove it.`;
  // git would refuse too. But checking first means that any edits found after an interruption are git's, not the
  // person's.
  const edited = differingFiles(checkout, from, to).flatMap(({ path, isMissing }) => (isMissing ? [] : path));
  return edited.length > 0 ? `it would overwrite your changes to ${summarize(edited)} in ${checkout.dir}.` : undefined;
}

/** Call `obstacleToMove` first. Returns git's error if the move fails. */
export function moveBase({ project, terms }: Task, from: string, to: string): string | undefined {
  const checkout = checkoutOf(project, terms.base);
  // Stopping git halfway would leave some of the person's files updated and the rest not.
  const options = { env: FOR_HOOKS, detached: true };
  const { status, signal, stderr } = checkout
    ? spawnGit(checkout.dir, [...mergeArgs(terms.base), '--ff-only', to], options)
    : spawnGit(project.root, ['update-ref', `refs/heads/${terms.base}`, to, from], options);
  if (!signal) return status === 0 ? undefined : stderr.trim();
  if (checkout) rmSync(indexLock(checkout), { force: true });
  return `git was ended by ${signal}.`;
}

/**
 * After a move that did not finish, puts back the files that git had updated already, and returns them. Throws, with
 * their names, when it cannot. A file that someone has edited since is theirs, and stays.
 */
export function undoPartialMove({ id, project, terms, record }: Task, to: string): string[] {
  const checkout = checkoutOf(project, terms.base);
  const from = checkout && commitOf(checkout.dir, `${to}^`);
  if (!checkout || !from || from !== commitOf(checkout.dir, 'HEAD')) return [];
  const { dir } = checkout;
  const touched = differingFiles(checkout, from, to).filter(({ path }) => mayBeLeftByGit(dir, path, to));
  const paths = touched.map(({ path }) => path);
  const restore = (args: string[], some: string[]) =>
    some.length > 0
      ? tryGit(dir, [...NO_HOOKS, ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], { input: some.join('\0') })
      : { ok: true, error: '' };
  const added = touched.filter(({ isAdded }) => isAdded).map(({ path }) => path);
  const existing = paths.filter((path) => !added.includes(path));
  let result = restore(['reset', '--quiet', from], paths);
  if (result.ok) {
    for (const path of added) rmSync(join(dir, path), { force: true });
    result = restore(['checkout', '--quiet', from], existing);
  }
  if (result.ok) return paths;
  const command = record.intent?.kind === 'undo' ? 'undo' : 'merge';
  throw new CrewError(
    `git was interrupted while it updated ${dir}. ${terms.base} has not moved, but ${summarize(paths)} had been changed already, and cannot be put back yet: ${result.error}\nMend that, then run: crew ${command} ${id}`,
    'failed',
  );
}

/** Whether the disk has room for the files that differ between two commits. On a full disk, git stops halfway. */
function hasRoom({ dir, gitDir }: Checkout, from: string, to: string): boolean {
  const { bavail, blocks, bsize } = statfsSync(dir);
  // Some network file systems report no size.
  if (blocks === 0) return true;
  const blobs = [...git(dir, ['diff-tree', '-r', from, to]).matchAll(NEW_BLOB)].map(([, id]) => `${id}\n`);
  const sizes = git(dir, ['cat-file', '--batch-check=%(objectsize)'], { input: blobs.join('') }).split('\n');
  const index = statSync(join(gitDir, 'index'), { throwIfNoEntry: false })?.size ?? 0;
  return sizes.reduce((sum, size) => sum + Number(size) + bsize, index + SPARE_BYTES) <= bavail * bsize;
}

const indexLock = ({ gitDir }: Checkout) => join(gitDir, 'index.lock');

/** Of the files that the move changes, those that are not as `from` has them, in the folder or in the index. */
function differingFiles({ dir }: Checkout, from: string, to: string) {
  const edited = checkoutStatus(dir, '--untracked-files=no');
  return treeChanges(dir, ['--no-renames', '--ignore-submodules', from, to]).flatMap(({ status, path }) => {
    const isAdded = status === 'A';
    const isInTheWay = () => attempt(() => !lstatSync(join(dir, path)).isDirectory());
    return edited.has(path) || (isAdded && isInTheWay()) ? { path, isAdded, isMissing: edited.get(path) === ' D' } : [];
  });
}

/**
 * Whether an interrupted git may have left the file so. git removes a file and then writes it, so any prefix of the new
 * content counts.
 */
function mayBeLeftByGit(dir: string, path: string, to: string): boolean {
  const stats = attempt(() => lstatSync(join(dir, path)));
  if (!stats || stats.isDirectory()) return true;
  const present = stats.isSymbolicLink() ? readlinkSync(join(dir, path), 'buffer') : readFileSync(join(dir, path));
  return ['--filters', 'blob'].some((form) => {
    const { ok, bytes } = spawnGit(dir, ['cat-file', form, `${to}:${path}`]);
    return ok && present.equals(bytes.subarray(0, present.length));
  });
}
