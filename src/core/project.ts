import { existsSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Environment } from '../protocol/wire.ts';
import { shortHash, stateHome } from './paths.ts';

/** The directory that a crew belongs to, and where its files are. */
export interface Project {
  name: string;
  root: string;
  /** Private: roster, journal, lock. */
  stateDir: string;
  /** `.crew/`, which people and agents read. */
  sharedDir: string;
}

/** The same crew from any worktree or subfolder. Reads git's files itself: starting git would double a command's time. */
export function findProject(cwd: string, env: Environment): Project {
  const start = realpathSync(env.CREW_ROOT || cwd);
  const checkout = findCheckout(start);
  const root = checkout?.root ?? start;
  const name = basename(root) || 'root';
  const stateDir = checkout ? join(checkout.commonDir, 'crew') : join(stateHome(env), `${name}-${shortHash(root)}`);
  return { name, root, stateDir, sharedDir: join(root, '.crew') };
}

/** Makes `.crew/`, which keeps itself out of git. */
export function ensureSharedDir({ sharedDir }: Project): void {
  mkdirSync(sharedDir, { recursive: true });
  const ignore = join(sharedDir, '.gitignore');
  if (!existsSync(ignore)) writeFileSync(ignore, '*\n');
}

// The layout is that of gitrepository-layout(5).
function findCheckout(dir: string): { root: string; commonDir: string } | undefined {
  const dotGit = join(dir, '.git');
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  const gitDir = stats?.isFile() ? resolve(dir, readLine(dotGit).replace(/^gitdir: /, '')) : dotGit;
  if (!stats || !existsSync(join(gitDir, 'HEAD'))) return dirname(dir) === dir ? undefined : findCheckout(dirname(dir));

  const pointer = join(gitDir, 'commondir');
  if (!existsSync(pointer)) return { root: dir, commonDir: realpathSync(gitDir) };
  const commonDir = realpathSync(resolve(gitDir, readLine(pointer)));
  // A bare repository has no main checkout, so the crew belongs to the worktree at hand.
  return { root: basename(commonDir) === '.git' ? dirname(commonDir) : dir, commonDir };
}

function readLine(path: string): string {
  return readFileSync(path, 'utf8').trim();
}
