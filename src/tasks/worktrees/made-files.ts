// Which of a worktree's ignored files crew's own commands have made. Only those may be deleted with it.

import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../base/attempt.ts';
import { Stored } from '../../base/stored.ts';
import type { Checkout } from '../../project/checkouts.ts';
import { filesIn, ignoredEntries, isCopy, versionOfFile } from './ignored.ts';

/** In the worktree's own git folder, so that it goes with the worktree. */
const FILE = 'crew-made.json';

/**
 * By path: the file's version when a command had made it, and whether that is sure. It is not sure of a file that appeared
 * while someone else could have been writing too, until a command has made the same path in a clean checkout.
 */
type Made = Map<string, [version: string, isSure: boolean]>;
const madeSchema = z.object({ files: z.array(z.tuple([z.string(), z.tuple([z.string(), z.boolean()])])) });

/** Does the work, and notes the ignored files that appear meanwhile. `isNew` says that nobody has the worktree yet. */
export async function noteMadeFiles<T>(checkout: Checkout, isNew: boolean, work: () => Promise<T>): Promise<T> {
  const before = versionsIn(checkout.dir);
  try {
    return await work();
  } finally {
    // Without the note the files are saved, so a failure here must not hide the work's result.
    attempt(() => note(checkout, isNew, before));
  }
}

/** Marks a file as surely made if the same commands have made it in a clean checkout too. */
export function compareWithCleanRun(checkout: Checkout, cleanDir: string): void {
  const made = readMade(checkout);
  for (const [path, { version }] of versionsIn(checkout.dir)) {
    const [known, isSure] = made.get(path) ?? [];
    if (known === version && isSure) continue;
    const twin = join(cleanDir, path);
    if (known === version ? versionOfFile(twin) : isCopy(join(checkout.dir, path), twin))
      made.set(path, [version, true]);
  }
  writeMade(checkout, made);
}

/** Tells whether a command made a file that nobody has changed since: surely, probably, or not. */
export function madeFilesOf(checkout: Checkout): (path: string) => 'surely' | 'probably' | undefined {
  const made = readMade(checkout);
  return (path) => {
    const [version, isSure] = made.get(path) ?? [];
    if (!version || version !== versionOfFile(join(checkout.dir, path))) return undefined;
    return isSure ? 'surely' : 'probably';
  };
}

function note(checkout: Checkout, isNew: boolean, before: ReturnType<typeof versionsIn>): void {
  const known = readMade(checkout);
  const made: Made = new Map();
  for (const [path, { version, isLoose }] of versionsIn(checkout.dir)) {
    const [noted, isSure = false] = known.get(path) ?? [];
    const earlier = before.get(path)?.version;
    // A loose file is one outside any ignored folder, such as `.env`. A person may edit such a file while a gate runs.
    if (noted === version || ((!earlier || earlier === noted) && (isNew || !isLoose)))
      made.set(path, [version, isNew || isSure]);
  }
  writeMade(checkout, made);
}

function versionsIn(dir: string): Map<string, { version: string; isLoose: boolean }> {
  const versions = new Map<string, { version: string; isLoose: boolean }>();
  for (const entry of ignoredEntries(dir)) {
    for (const path of filesIn(dir, entry)) {
      const version = versionOfFile(`${dir}/${path}`);
      if (version) versions.set(path, { version, isLoose: path === entry });
    }
  }
  return versions;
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
