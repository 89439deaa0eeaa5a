import { cpSync, existsSync, lstatSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../../protocol/errors.ts';
import { gitPaths } from '../git.ts';
import type { Project } from '../project.ts';

/** Folders that an install or a build makes again. */
const REBUILT = new Set([
  ...['node_modules', 'dist', 'build', 'target', 'coverage', '__pycache__'],
  ...['.next', '.nuxt', '.svelte-kit', '.turbo', '.gradle', '.tox'],
]);
/** A file by which a tool marks such a folder, whatever its name. */
const REBUILT_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
const MAX_COMPARED_BYTES = 16 * 1024 * 1024;

/**
 * Moves a worktree's ignored files, such as a `.env`, to the crew's private folder: in a ref, a secret could be pushed.
 * What can be made again stays behind. Returns where they are, if there were any.
 */
export function setIgnoredAside({ root, stateDir }: Project, dir: string, name: string): string | undefined {
  const place = join(stateDir, 'saved', name);
  const paths = gitPaths(dir, ['status', '--porcelain', '-z', '--no-renames', '-unormal', '--ignored=matching'])
    .flatMap((entry) => /^!! (.+?)\/?$/s.exec(entry)?.[1] ?? [])
    .filter((path) => !isRebuilt(join(dir, path)) && !isCopy(join(dir, path), join(root, path)));
  for (const path of paths) move(join(dir, path), join(place, path));
  return paths.length > 0 ? place : undefined;
}

function isRebuilt(path: string): boolean {
  const isMarked = () => REBUILT_MARKS.some((mark) => existsSync(join(path, mark)));
  return lstatSync(path).isDirectory() && (REBUILT.has(basename(path)) || isMarked());
}

function isCopy(path: string, original: string): boolean {
  const [one, other] = [lstatSync(path), existsSync(original) && lstatSync(original)];
  if (!other || !one.isFile() || !other.isFile() || one.size !== other.size) return false;
  return one.size <= MAX_COMPARED_BYTES && readFileSync(path).equals(readFileSync(original));
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  }
}
