// Which of a worktree's ignored files crew's own commands have made. Only those may be deleted with it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { replaceFile } from '../../base/files.ts';
import type { Checkout } from '../../project/checkouts.ts';
import { filesIn, ignoredEntries, isCopy, stampOf } from './ignored.ts';

/** In the worktree's own git folder, so that it goes with the worktree. */
const FILE = 'crew-made.json';

/**
 * By path: the file's stamp when a command had made it, and whether that is sure. It is not sure of a file that appeared
 * while someone else could have been writing too, until a command has made the same path in a clean checkout.
 */
type Made = Map<string, [stamp: string, isSure: boolean]>;

/** Does the work, and notes the ignored files that appear meanwhile. `isNew` says that nobody has the worktree yet. */
export async function noteMadeFiles<T>(checkout: Checkout, isNew: boolean, work: () => Promise<T>): Promise<T> {
  const before = stampsIn(checkout.dir);
  try {
    return await work();
  } finally {
    // Without the note the files are saved, so a failure here must not hide the work's result.
    attempt(() => note(checkout, isNew, before));
  }
}

/** What the same commands have made in a clean checkout can be made again. */
export function compareWithCleanRun(checkout: Checkout, cleanDir: string): void {
  const made = readMade(checkout);
  for (const [path, { stamp }] of stampsIn(checkout.dir)) {
    const [known, isSure] = made.get(path) ?? [];
    if (known === stamp && isSure) continue;
    const twin = join(cleanDir, path);
    if (known === stamp ? stampOf(twin) : isCopy(join(checkout.dir, path), twin)) made.set(path, [stamp, true]);
  }
  writeMade(checkout, made);
}

/** Tells whether a command made a file that nobody has changed since: surely, probably, or not. */
export function madeFilesOf(checkout: Checkout): (path: string) => 'surely' | 'probably' | undefined {
  const made = readMade(checkout);
  return (path) => {
    const [stamp, isSure] = made.get(path) ?? [];
    if (!stamp || stamp !== stampOf(join(checkout.dir, path))) return undefined;
    return isSure ? 'surely' : 'probably';
  };
}

function note(checkout: Checkout, isNew: boolean, before: ReturnType<typeof stampsIn>): void {
  const known = readMade(checkout);
  const made: Made = new Map();
  for (const [path, { stamp, isLoose }] of stampsIn(checkout.dir)) {
    const [noted, isSure = false] = known.get(path) ?? [];
    const earlier = before.get(path)?.stamp;
    // A loose file, such as `.env`, is what a person would edit while a gate runs.
    if (noted === stamp || ((!earlier || earlier === noted) && (isNew || !isLoose)))
      made.set(path, [stamp, isNew || isSure]);
  }
  writeMade(checkout, made);
}

function stampsIn(dir: string): Map<string, { stamp: string; isLoose: boolean }> {
  const stamps = new Map<string, { stamp: string; isLoose: boolean }>();
  for (const entry of ignoredEntries(dir)) {
    for (const path of filesIn(dir, entry)) {
      const stamp = stampOf(`${dir}/${path}`);
      if (stamp) stamps.set(path, { stamp, isLoose: path === entry });
    }
  }
  return stamps;
}

/** With a note that is missing or damaged, no file counts as made. */
function readMade({ gitDir }: Checkout): Made {
  return attempt((): Made => new Map(JSON.parse(readFileSync(join(gitDir, FILE), 'utf8')).files)) ?? new Map();
}

function writeMade({ gitDir }: Checkout, made: Made): void {
  const path = join(gitDir, FILE);
  if (made.size > 0 || existsSync(path)) replaceFile(path, JSON.stringify({ version: 1, files: [...made] }));
}
