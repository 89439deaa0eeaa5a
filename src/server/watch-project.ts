import { existsSync, watch } from 'node:fs';
import { attempt } from '../base/attempt.ts';
import { serverLock } from '../base/lock.ts';
import type { App } from './app.ts';

/**
 * Stops the crew when its folder is moved or deleted. Commands find a server by its lock, so its members would
 * otherwise work on where nobody can see or end them.
 */
export function stopWhenProjectGoes(app: App): void {
  const { root, stateDir } = app.project;
  const paths = [root, serverLock(stateDir).path];
  // The check is deferred, because stopping the crew changes the members and so raises this event again.
  const check = () => setImmediate(() => app.isStopping || paths.every((path) => existsSync(path)) || app.stop());
  // A move of a folder further up raises no event.
  app.members.on('change', check);
  // The system may have no watch to spare.
  for (const path of paths) attempt(() => watch(path, { persistent: false }, check).on('error', check));
}
