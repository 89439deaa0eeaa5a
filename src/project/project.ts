// Finds the project that a folder belongs to, and the folders in which crew keeps its files.
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { replaceFile } from '../base/files.ts';
import { lookUpInGit } from '../base/git-async.ts';
import { shortHash, stateHome } from '../base/paths.ts';
import { ensurePrivate, isOwnedByAnotherUser } from '../base/private.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Environment } from '../protocol/wire.ts';

/** The directory that a crew belongs to, and where its files are. */
export interface Project {
  name: string;
  root: string;
  /** crew's private files: the roster, the journal and the lock. */
  stateDir: string;
  /** `.crew/`, which people and agents read. */
  sharedDir: string;
}

/**
 * Gives the same project from any worktree or subfolder. It reads git's files, since running git doubles a command's
 * time.
 */
export function findProject(cwd: string, env: Environment): Project {
  // The native realpath also gives the true letter case, which on macOS may differ from what was typed.
  const start = realpathSync.native(env.CREW_ROOT || cwd);
  const checkout = findCheckout(start);
  if (checkout) requireTrusted(checkout);
  const root = checkout?.root ?? start;
  const name = basename(root) || 'root';
  const stateDir = checkout ? join(checkout.commonDir, 'crew') : join(stateHome(env), `${name}-${shortHash(root)}`);
  return { name, root, stateDir: ensurePrivate(stateDir), sharedDir: join(root, '.crew') };
}

/** Makes `.crew/`, which keeps itself out of git, or a folder in it. */
export function sharedFolder({ sharedDir }: Project, ...names: string[]): string {
  let dir = '';
  for (const name of [sharedDir, ...names]) {
    dir = join(dir, name);
    const stats = lstatSync(dir, { throwIfNoEntry: false });
    // A repository could bring a link with it, and have us write wherever that points.
    if (stats && !stats.isDirectory())
      throw new CrewError(`${dir} must be a folder, not a link or a file. Move it away.`);
    if (!stats) mkdirSync(dir, { recursive: true, mode: 0o700 });
    else if (name === sharedDir) ensurePrivate(dir);
  }
  const ignore = join(sharedDir, '.gitignore');
  if (!lstatSync(ignore, { throwIfNoEntry: false })) replaceFile(ignore, '*\n');
  return dir;
}

/** A path under `.crew/` that is safe to write: its folders exist, and it is no link. */
export function sharedFile(project: Project, ...names: string[]): string {
  const path = join(sharedFolder(project, ...names.slice(0, -1)), names.at(-1)!);
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(path);
  return path;
}

/** The checkout around a path (`dir`), and its repository's main one. The layout is that of gitrepository-layout(5). */
export function findCheckout(dir: string): { dir: string; root: string; commonDir: string } | undefined {
  const dotGit = join(dir, '.git');
  const stats = existsSync(dotGit) ? statSync(dotGit) : undefined;
  const gitDir = stats?.isFile() ? resolve(dir, readLine(dotGit).replace(/^gitdir: /, '')) : dotGit;
  if (!stats || !existsSync(join(gitDir, 'HEAD'))) return dirname(dir) === dir ? undefined : findCheckout(dirname(dir));

  const pointer = join(gitDir, 'commondir');
  if (!existsSync(pointer)) return { dir, root: dir, commonDir: realpathSync.native(gitDir) };
  const commonDir = realpathSync.native(resolve(gitDir, readLine(pointer)));
  // A bare repository has no main checkout, so the crew belongs to the worktree at hand.
  return { dir, root: basename(commonDir) === '.git' ? dirname(commonDir) : dir, commonDir };
}

/** Refuses another user's repository unless git's safe.directory lists it. Anyone can put a `.git` in /tmp, above us. */
function requireTrusted({ dir, commonDir }: { dir: string; commonDir: string }): void {
  const isForeign = isOwnedByAnotherUser(statSync(commonDir)) || isOwnedByAnotherUser(lstatSync(join(dir, '.git')));
  if (isForeign && !lookUpInGit(dir, ['rev-parse', '--git-dir']))
    throw new CrewError(
      `The repository at ${dir} belongs to another user. If you trust them: git config --global --add safe.directory ${dir}`,
      'unreachable',
    );
}

function readLine(path: string): string {
  return readFileSync(path, 'utf8').trim();
}
