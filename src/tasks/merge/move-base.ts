import { existsSync, lstatSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { checkoutStatus, commitOf, spawnGit, treeChanges, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { type Checkout, checkoutOf, checkoutsOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { summarize } from '../../protocol/text.ts';
import { hasRoom } from '../room.ts';
import type { Task } from '../task.ts';
import { NO_HOOKS } from '../worktrees/worktree.ts';
import { mergeArgs } from './merging.ts';

/** What keeps the base branch, and its checkout, from moving forward from one commit to another. */
export function obstacleToMove({ project, terms }: Task, from: string, to: string): string | undefined {
  const ref = `refs/heads/${terms.base}`;
  if (commitOf(project.root, ref) !== from) return `${terms.base} moved meanwhile.`;
  // A rebase detaches HEAD, and sets the branch when it ends or is aborted.
  const rebasing = checkoutsOf(project).find(({ gitDir }) =>
    ['rebase-merge', 'rebase-apply']
      .map((folder) => join(gitDir, folder, 'head-name'))
      .some((path) => existsSync(path) && readFileSync(path, 'utf8').trim() === ref),
  );
  if (rebasing) return `${terms.base} is being rebased in ${rebasing.dir}.`;
  const checkout = checkoutOf(project, terms.base);
  if (!checkout) return undefined;
  if (!hasRoom(checkout, from, to)) return `the disk is too full to update ${checkout.dir}.`;
  if (existsSync(indexLock(checkout)))
    return `${indexLock(checkout)} shows that another git is at work. If none is, remove it.`;
  // git would refuse too. Knowing it beforehand is what tells the person's edits from those of an interrupted git.
  const edited = differingFiles(checkout, from, to).flatMap(({ path, isMissing }) => (isMissing ? [] : path));
  return edited.length > 0 ? `it would overwrite your changes to ${summarize(edited)} in ${checkout.dir}.` : undefined;
}

/** Moves them, once there is no obstacle. Returns git's complaint if it fails. */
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
export function takeBackHalfMove({ id, project, terms, record }: Task, to: string): string[] {
  const checkout = checkoutOf(project, terms.base);
  const from = checkout && commitOf(checkout.dir, `${to}^`);
  if (!checkout || !from || from !== commitOf(checkout.dir, 'HEAD')) return [];
  const { dir } = checkout;
  const touched = differingFiles(checkout, from, to).filter(({ path }) => isGitsWork(dir, path, to));
  const paths = touched.map(({ path }) => path);
  const restore = (args: string[], some: string[]) =>
    some.length > 0
      ? tryGit(dir, [...NO_HOOKS, ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], { input: some.join('\0') })
      : { ok: true, error: '' };
  const added = touched.filter(({ isAdded }) => isAdded).map(({ path }) => path);
  let result = restore(['reset', '--quiet', from], paths);
  if (result.ok) for (const path of added) rmSync(join(dir, path), { force: true });
  if (result.ok)
    result = restore(
      ['checkout', '--quiet', from],
      paths.filter((path) => !added.includes(path)),
    );
  if (result.ok) return paths;
  const command = record.intent?.kind === 'undo' ? 'undo' : 'merge';
  throw new CrewError(
    `git was interrupted while it updated ${dir}. ${terms.base} has not moved, but ${summarize(paths)} had been changed already, and cannot be put back yet: ${result.error}\nMend that, then run: crew ${command} ${id}`,
    'failed',
  );
}

const indexLock = ({ gitDir }: Checkout) => join(gitDir, 'index.lock');

/** Of the files that the move changes, those that are not as `from` has them, in the folder or in the index. */
function differingFiles(
  { dir }: Checkout,
  from: string,
  to: string,
): { path: string; isAdded: boolean; isMissing: boolean }[] {
  const edited = checkoutStatus(dir, '--untracked-files=no');
  return treeChanges(dir, ['--no-renames', '--ignore-submodules', from, to]).flatMap(({ status, path }) => {
    const isAdded = status === 'A';
    const isInTheWay = () => attempt(() => !lstatSync(join(dir, path)).isDirectory());
    return edited.has(path) || (isAdded && isInTheWay()) ? { path, isAdded, isMissing: edited.get(path) === ' D' } : [];
  });
}

/** git removes a file and then writes its new content, so it leaves none, a part, or all of that. */
function isGitsWork(dir: string, path: string, to: string): boolean {
  const stats = attempt(() => lstatSync(join(dir, path)));
  if (!stats || stats.isDirectory()) return true;
  const present = stats.isSymbolicLink() ? readlinkSync(join(dir, path), 'buffer') : readFileSync(join(dir, path));
  return ['--filters', 'blob'].some((form) => {
    const { ok, bytes } = spawnGit(dir, ['cat-file', form, `${to}:${path}`]);
    return ok && present.equals(bytes.subarray(0, present.length));
  });
}
