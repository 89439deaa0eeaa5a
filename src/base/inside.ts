import { realpathSync } from 'node:fs';
import { attempt } from './attempt.ts';
import { isWithin } from './ownership.ts';

/** Where a path really leads, if that exists and is in one of these folders, which must be real paths themselves. */
export function realPathInside(path: string, ...folders: string[]): string | undefined {
  const real = attempt(() => realpathSync.native(path));
  return real && folders.some((folder) => isWithin(real, folder)) ? real : undefined;
}
