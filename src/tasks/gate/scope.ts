// Which files a task may change, and which files it has changed.

import { lstatSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { git, gitPaths } from '../../base/git.ts';
import { gitAsync } from '../../base/git-async.ts';
import { matchesEntry, overlap } from '../../base/glob.ts';
import { type Checkout, checkoutOf } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Task } from '../task.ts';

export function filesOf({ terms, record }: Task): string[] {
  return [...terms.files, ...(record.granted ?? [])];
}

export function isInScope(task: Task, path: string): boolean {
  return task.terms.bookkeeping.includes(path) || filesOf(task).some((entry) => matchesEntry(entry, path));
}

export function shareFiles(a: Task, b: Task): boolean {
  const claims = (task: Task) => filesOf(task).map((entry) => entry.replace(/\/$/, ''));
  return claims(a).some((mine) => claims(b).some((theirs) => overlap(mine, theirs)));
}

export function requireFiles({ id, path, terms }: Task): void {
  if (terms.files.length === 0)
    throw new CrewError(`Task ${id} has no files: list, so nothing could be in scope. Add one to ${path}.`);
}

export function requireOwnBranch({ id, terms }: Task): void {
  if (terms.branch === terms.base)
    throw new CrewError(`Task ${id} names the base branch as its own. Set branch: in its file to another name.`);
}

/** The checkout that has the task's branch. Commands judge this checkout, whichever folder they are called from. */
export function checkoutOfTask(task: Task): Checkout {
  const { project, id, terms } = task;
  requireOwnBranch(task);
  const checkout = checkoutOf(project, terms.branch);
  if (!checkout)
    throw new CrewError(
      `No checkout has ${terms.branch}, the branch of task ${id}. Check it out, or run: crew run ${id}`,
    );
  return checkout;
}

export const worktreeOf = (task: Task): string => checkoutOfTask(task).dir;

/** A task, or work that has yet to become one. */
type Judged = { terms: Pick<Task['terms'], 'bookkeeping'> };

interface State {
  head: string;
  /** Edited, staged or untracked, bookkeeping aside. */
  dirty: string[];
  untracked: string[];
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '--no-ahead-behind',
  '-z',
  '--untracked-files=all',
  '--no-renames',
];

export function stateOf(task: Judged, dir: string): State {
  return stateIn(task, git(dir, STATUS));
}

/** Only for when the worker is idle, because git may lock the index here, to refresh its cache of file states. */
export async function stateAsync(task: Judged, dir: string): Promise<State> {
  return stateIn(task, await gitAsync(dir, STATUS, { env: { GIT_OPTIONAL_LOCKS: '1' } }));
}

function stateIn({ terms }: Judged, status: string): State {
  const entries = status.split('\0').filter(Boolean);
  const fieldsBeforePath: Record<string, number> = { 1: 8, u: 10, '?': 1 };
  const pathsOf = (kinds: string) =>
    entries
      .filter((entry) => kinds.includes(entry[0]!))
      .map((entry) => entry.split(' ').slice(fieldsBeforePath[entry[0]!]).join(' '))
      .filter((path) => !terms.bookkeeping.includes(path));
  return { head: entries[0]!.split(' ')[2]!, dirty: pathsOf('1u?'), untracked: pathsOf('?') };
}

/** What differs between two commits, bookkeeping aside. */
export function changedBetween({ terms }: Judged, dir: string, from: string, to: string): string[] {
  if (from === to) return [];
  const flags = ['-r', '-z', '--name-only', '--no-renames', '--ignore-submodules=none'];
  return gitPaths(dir, ['diff-tree', ...flags, from, to]).filter((path) => !terms.bookkeeping.includes(path));
}

/** All changed files, committed or not. `strays` are those outside the task's files. */
export function judgeScope(task: Task, committed: string[], { dirty }: State): { changed: string[]; strays: string[] } {
  const changed = [...new Set([...committed, ...dirty])].sort();
  return { changed, strays: changed.filter((path) => !isInScope(task, path)) };
}

/** A warning when too many of the added lines of code are comments. */
export function commentWarning(
  { config }: Task,
  dir: string,
  from: string,
  changed: string[],
  { head, dirty, untracked }: State,
): string | undefined {
  const isCode = (path: string) => config.comments.extensions.includes(extname(path));
  if (!changed.some(isCode)) return undefined;
  const patterns = config.comments.extensions.map((extension) => `*${extension}`);
  const sides = dirty.length > 0 ? ['diff-index', from] : ['diff-tree', from, head];
  // A marker of our own tells added lines from a header, whatever they begin with.
  const diff = git(dir, [...sides, '-p', '--unified=0', '--output-indicator-new=>', '--', ...patterns], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  const isReadable = (path: string) => lstatSync(path).isFile() && lstatSync(path).size <= LIMITS.textFileBytes;
  const fresh = untracked
    .filter(isCode)
    .map((path) => join(dir, path))
    .filter(isReadable)
    .flatMap((path) => readFileSync(path, 'utf8').trimEnd().split('\n'));
  const added = [...diff.split('\n').flatMap((line) => (line.startsWith('>') ? line.slice(1) : [])), ...fresh];
  const percent = Math.round((100 * added.filter((line) => /^\s*(\/\/|\/\*|\*|#)/.test(line)).length) / added.length);
  const limit = Math.round(config.comments.warnAddedRatio * 100);
  if (added.length === 0 || percent <= limit) return undefined;
  return `${percent}% of the added lines are comments; over ${limit}% usually means that they retell the code.`;
}
