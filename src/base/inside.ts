// Whether a path is inside a folder, once links are followed.

import { mkdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { CrewError } from '../protocol/errors.ts';
import { attempt } from './attempt.ts';

const MAX_LINK_DEPTH = 40;

/** Where a path really leads, if that exists and is in one of these folders, which must be real paths themselves. */
export function realPathInside(path: string, ...folders: string[]): string | undefined {
  const real = attempt(() => realpathSync.native(path));
  return real && folders.some((folder) => isWithin(real, folder)) ? real : undefined;
}

/** The real path for a file that the configuration names, with its folder created. Throws if it is outside the repository. */
export function writablePath(root: string, relative: string): string {
  const path = resolveLinks(join(root, relative));
  if (!isInWorkingTree(path, root))
    throw new CrewError(`${relative} leads outside the project's files. Fix the configuration.`);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

export function isWithin(path: string, dir: string): boolean {
  return dir === '.' || path === dir || path.startsWith(dir.endsWith('/') ? dir : `${dir}/`);
}

/** Whether a real path is in a checkout, and not in git's own folder, which on macOS has any letter case. */
export function isInWorkingTree(path: string, root: string): boolean {
  return isWithin(path, root) && !/(^|\/)\.git(\/|$)/i.test(relative(root, path));
}

/** Like realpath, for a path whose end may not exist yet. */
export function resolveLinks(path: string, depth = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path) === path ? path : resolveLinks(dirname(path), depth);
    const here = join(parent, basename(path));
    const target = depth < MAX_LINK_DEPTH && attempt(() => readlinkSync(here));
    return target ? resolveLinks(resolve(parent, target), depth + 1) : here;
  }
}
