import { statfsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../base/git.ts';
import type { Checkout } from '../project/checkouts.ts';

/** For new folders, refs and their logs, and the ledger. */
const SPARE_BYTES = 256 * 1024;
/** In `diff-tree`'s raw form, the new object of a file or a link. */
const NEW_BLOB = /^:\d+ 1[02]\d+ \w+ (\w+)/gm;

/** Whether a checkout's disk can take the files that differ between two commits. git would stop halfway through one. */
export function hasRoom({ dir, gitDir }: Checkout, from: string, to: string): boolean {
  const { bavail, blocks, bsize } = statfsSync(dir);
  // Some network file systems report no size.
  if (blocks === 0) return true;
  const blobs = [...git(dir, ['diff-tree', '-r', from, to]).matchAll(NEW_BLOB)].map(([, id]) => `${id}\n`);
  const sizes = git(dir, ['cat-file', '--batch-check=%(objectsize)'], { input: blobs.join('') }).split('\n');
  const index = statSync(join(gitDir, 'index'), { throwIfNoEntry: false })?.size ?? 0;
  return sizes.reduce((sum, size) => sum + Number(size) + bsize, index + SPARE_BYTES) <= bavail * bsize;
}
