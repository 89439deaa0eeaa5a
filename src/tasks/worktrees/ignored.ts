// Lists, compares and discards the files that git ignores in a checkout.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { type Dirent, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn } from '../../base/files.ts';
import { checkoutStatus } from '../../base/git.ts';
import type { Project } from '../../project/project.ts';

const MAX_COMPARED_BYTES = 256 * 1024 * 1024;

/** What git ignores in a checkout: single files, and whole folders, which end in `/`. */
export function ignoredEntries(dir: string): string[] {
  const status = checkoutStatus(dir, '-unormal', '--ignored=matching');
  return [...status].flatMap(([path, state]) => (state === '!!' ? path : []));
}

/** The files and links in one entry of `ignoredEntries`. A folder that cannot be read counts as a file. */
export function filesIn(dir: string, entry: string): string[] {
  if (!entry.endsWith('/')) return [entry];
  const children = attempt(() => readdirSync(join(dir, entry), { withFileTypes: true }));
  const pathOf = (child: Dirent) => `${entry}${child.name}${child.isDirectory() ? '/' : ''}`;
  return children?.flatMap((child) => filesIn(dir, pathOf(child))) ?? [entry.slice(0, -1)];
}

/** A text that changes whenever the file does. Undefined when the file is gone. */
export function versionOfFile(path: string): string | undefined {
  const stats = attempt(() => lstatSync(path));
  // pnpm and uv link their files from a store, and each new link to one changes its ctime.
  return stats && `${stats.size} ${stats.mtimeMs} ${stats.nlink > 1 ? '' : stats.ctimeMs}`;
}

export function isCopy(path: string, original: string): boolean {
  const isSame = attempt(() => {
    const [one, other] = [lstatSync(path), lstatSync(original)];
    if (one.isSymbolicLink()) return other.isSymbolicLink() && readlinkSync(path) === readlinkSync(original);
    if (!one.isFile() || !other.isFile() || one.size !== other.size || one.size > MAX_COMPARED_BYTES) return false;
    return readFileSync(path).equals(readFileSync(original));
  });
  return isSame === true;
}

/**
 * Deletes the ignored folders of a worktree that is about to go, without the wait: the thousands of files of an install
 * take many seconds on a busy disk. A folder that cannot be moved, as on another disk, is left for git to delete.
 */
export function discardIgnoredFolders({ stateDir }: Project, dir: string): void {
  const trash = join(stateDir, 'trash');
  attempt(() => {
    for (const folder of ignoredEntries(dir).filter((entry) => entry.endsWith('/'))) {
      mkdirSync(trash, { recursive: true, mode: 0o700 });
      renameSync(join(dir, folder), join(trash, randomUUID()));
    }
  });
  // Also what an interrupted deletion has left.
  const names = namesIn(trash);
  if (names.length === 0) return;
  spawn('rm', ['-rf', '--', ...names], { cwd: trash, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
