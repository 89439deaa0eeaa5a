import { existsSync, watch } from 'node:fs';
import { serverLock } from '../base/lock.ts';
import type { App } from './app.ts';

/**
 * Stops the crew when its folder is moved or deleted. Commands find a server by its lock, so its members would
 * otherwise work on where nobody can see or end them.
 */
export function stopWhenProjectGoes(app: App): void {
  const { root, stateDir } = app.project;
  const paths = [root, serverLock(stateDir).path];
  // Later, since stopping changes the members too.
  const check = () => setImmediate(() => app.isStopping || paths.every((path) => existsSync(path)) || app.stop());
  // A move of a folder further up raises no event.
  app.members.on('change', check);
  for (const path of paths) {
    try {
      watch(path, { persistent: false }, check).on('error', check);
    } catch {
      // The system has no watch to spare.
    }
  }
}
