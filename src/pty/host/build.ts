import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

/** Differs between two hosts unless they run the same code, from the same place, on the same Node. */
export function buildOf(script: string): string {
  const hash = createHash('sha256').update(readFileSync(script)).digest('hex');
  return [process.execPath, process.version, script, hash].join(' ');
}
