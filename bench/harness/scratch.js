import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let root;

/** A path in the run's one temporary folder. Names are short because sockets live under it. */
export function scratchPath(name) {
  root ??= mkdtempSync(join(tmpdir(), 'bench-'));
  return join(root, name);
}

export function removeScratch() {
  if (root) rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}
