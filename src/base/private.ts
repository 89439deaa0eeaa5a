// What keeps the other users of a machine out of crew's folders.

import { chmodSync, lstatSync, type Stats, statSync } from 'node:fs';
import { CrewError } from '../protocol/errors.ts';
import { attempt } from './attempt.ts';

const FOR_OTHERS = 0o077;

/** Whether another user owns a file. root does not count: it can reach everything, and owns all of a file system without owners. */
export function isOwnedByAnotherUser({ uid }: Stats): boolean {
  return uid !== 0 && uid !== process.getuid?.();
}

/** A real folder that only this user can open. */
export function isPrivate(dir: string): boolean {
  const stats = lstatSync(dir, { throwIfNoEntry: false });
  return Boolean(stats?.isDirectory() && stats.uid === process.getuid?.() && !(stats.mode & FOR_OTHERS));
}

/** Refuses a folder that another user has put in the way, and closes one that is open to others. It need not exist. */
export function ensurePrivate(dir: string): string {
  const stats = attempt(() => statSync(dir));
  if (!stats) return dir;
  if (isOwnedByAnotherUser(stats) || isOwnedByAnotherUser(lstatSync(dir)))
    throw new CrewError(`${dir} belongs to another user. Run crew as that user, or move it away.`, 'unreachable');
  // A sandbox or a read-only file system may refuse.
  if (stats.isDirectory() && stats.mode & FOR_OTHERS) attempt(() => chmodSync(dir, stats.mode & 0o7700));
  return dir;
}
