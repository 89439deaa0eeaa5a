import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';

/** An editor's save is several events. */
const SETTLE_MS = 25;
/** On macOS a watch begins some time after it was asked for, and misses what comes before (nodejs/node#52601). */
const LATE_START_MS = 1000;
/** As the last part of a path, this stands for every file in the folder. */
export const ANY_FILE = '*';

/**
 * Calls back when a file appears, changes or goes, even if its folder does too. The names are those that changed, where
 * that is certain. Never polls. Returns a function that stops watching.
 */
export function watchFile(path: string, onChange: (names?: string[]) => void): () => void {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let lateLook: NodeJS.Timeout | undefined;
  let names: Set<string> | undefined = new Set();
  const close = () => {
    clearTimeout(timer);
    clearTimeout(lateLook);
    for (const watcher of watchers) watcher.close();
    watchers = [];
  };
  const settle = () => {
    const changed = names && [...names];
    if (!changed) {
      close();
      open();
    }
    timer = undefined;
    names = new Set();
    onChange(changed);
  };
  // The file's folder, and the nearest existing one above it, which sees that folder come and go.
  const open = () => {
    if (process.platform === 'darwin') lateLook = setTimeout(onChange, LATE_START_MS).unref();
    for (let child = path; child !== dirname(child); child = dirname(child)) {
      const name = basename(child);
      try {
        const watcher = watch(dirname(child), { persistent: false }, (_, changed) => {
          if (changed && changed !== name && name !== ANY_FILE) return;
          if (changed && child === path) names?.add(changed);
          else names = undefined;
          timer ??= setTimeout(settle, SETTLE_MS);
        });
        watchers.push(watcher.on('error', () => {}));
        if (child !== path) return;
      } catch {
        // That folder does not exist yet.
      }
    }
  };
  open();
  return close;
}
