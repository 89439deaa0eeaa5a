// Which of a worktree's ignored files crew's own commands have made. Only those may be deleted with it.

import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../base/attempt.ts';
import { Stored } from '../../base/stored.ts';
import type { Checkout } from '../../project/checkouts.ts';
import { filesIn, ignoredEntries, isCopy, stampOf } from './ignored.ts';

/** In the worktree's own git folder, so that it goes with the worktree. */
const FILE = 'crew-made.json';

/**
 * By path: the file's stamp when a command had made it, and whether that is sure. It is not sure of a file that appeared
 * while someone else could have been writing too, until a command has made the same path in a clean checkout.
 */
type Made = Map<string, [stamp: string, isSure: boolean]>;
const madeSchema = z.object({ files: z.array(z.tuple([z.string(), z.tuple([z.string(), z.boolean()])])) });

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
function madeFile({ gitDir }: Checkout) {
  return new Stored(join(gitDir, FILE), madeSchema, { files: [] }, { isFlat: true, isDisposable: true });
}

const readMade = (checkout: Checkout): Made => new Map(madeFile(checkout).value.files);

function writeMade(checkout: Checkout, made: Made): void {
  const file = madeFile(checkout);
  if (made.size + file.value.files.length > 0) file.save({ ...file.value, files: [...made] });
}
