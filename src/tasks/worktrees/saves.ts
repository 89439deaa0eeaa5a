// What crew keeps of the worktrees that it removes.

import { cpSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readText } from '../../base/files.ts';
import { git } from '../../base/git.ts';
import type { Checkout } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import { codeOf } from '../../protocol/errors.ts';
import { filesIn, ignoredEntries, isCopy } from './ignored.ts';
import { madeFilesOf } from './made-files.ts';

export const SAVED_REFS = 'refs/crew/saved/';

const BYTECODE = /^(.*\/)?__pycache__\/([^/]+?)\.[a-z]+-?\d+[^/]*\.pyc$/;
const IN_CACHE = /^((?:.*\/)?\.(pytest|mypy|ruff)_cache)\/(.+)$/;
const TAG = 'Signature: 8a477f597d28d172789f06886806bc55';
/**
 * CACHEDIR.TAG marks a whole folder, but a person can still write there. So only the names that each tool writes count.
 */
const WRITTEN_BY: Record<string, RegExp> = {
  pytest: /^v\/cache\/(nodeids|lastfailed|stepwise)$/,
  mypy: /^missing_stubs$|^\d+\.\d+\/(.+\.(data|meta|meta_ex)\.(json|ff)|@plugins_snapshot\.json|cache(\.\d+)?\.db)$/,
  ruff: /^\d+\.\d+\.\d+\/\d+$/,
};

/** A folder of ignored files, or a ref with uncommitted work. */
export interface Save {
  place: string;
  savedAt: number;
}

const savesDir = ({ stateDir }: Project) => join(stateDir, 'saved');

/**
 * Moves a worktree's ignored files, such as a `.env`, to the crew's private folder: in a ref, a secret could be pushed.
 * Copies of the main checkout's files, caches, and what crew saw a command make stay behind. Returns where the others are.
 */
export function setIgnoredAside(project: Project, checkout: Checkout, name: string): string | undefined {
  const { dir } = checkout;
  const place = join(savesDir(project), name);
  const howMade = madeFilesOf(checkout);
  const paths = ignoredEntries(dir).flatMap((entry) => {
    const files = filesIn(dir, entry);
    const unknown = files.filter((path) => howMade(path) !== 'surely' && !isCacheFile(dir, path));
    if (unknown.every((path) => isCopy(join(dir, path), join(project.root, path)))) return [];
    return unknown.length === files.length ? [entry] : unknown;
  });
  for (const path of paths) move(join(dir, path), join(place, path));
  return paths.length > 0 ? place : undefined;
}

/** Oldest first. A save's name ends in the time at which it was made. */
export function listSaves(project: Project): Save[] {
  const refs = git(project.root, ['for-each-ref', '--format=%(refname)', SAVED_REFS]).split('\n');
  const folders = namesIn(savesDir(project)).map((name) => join(savesDir(project), name));
  return [...refs, ...folders]
    .map((place) => ({ place, savedAt: Number(/-(\d{13})$/.exec(place)?.[1]) }))
    .filter(({ savedAt }) => savedAt > 0)
    .sort((a, b) => a.savedAt - b.savedAt);
}

export function sizeOfSave({ place }: Save): number | undefined {
  if (place.startsWith(SAVED_REFS)) return undefined;
  return filesIn(place, './').reduce((sum, path) => sum + lstatSync(join(place, path)).size, 0);
}

export function deleteSave({ root }: Project, { place }: Save): void {
  if (place.startsWith(SAVED_REFS)) git(root, ['update-ref', '-d', place]);
  else rmSync(place, { recursive: true, force: true });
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

/** Tells whether Python or one of its tools wrote an ignored file, and would write it again. */
function isCacheFile(dir: string, path: string): boolean {
  const [, folder = '', module] = BYTECODE.exec(path) ?? [];
  if (module) return existsSync(join(dir, folder, `${module}.py`));
  const [, cache, tool = '', name = ''] = IN_CACHE.exec(path) ?? [];
  const read = (file: string) => attempt(() => readText(join(dir, cache!, file))) ?? '';
  if (!cache || !read('CACHEDIR.TAG').startsWith(TAG)) return false;
  if (name === 'README.md') return /^# pytest cache directory #.*for more information\.\s*$/s.test(read(name));
  return name === 'CACHEDIR.TAG' || name === '.gitignore' || WRITTEN_BY[tool]!.test(name);
}
