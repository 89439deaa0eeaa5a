import { fstatSync, openSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from './files.ts';

/** The bundles that a server loads only when it needs them, which may be days after an upgrade has replaced them. */
const LATE = ['view.mjs', 'syntax.cjs', 'stations.cjs'];

/**
 * Holds the late bundles open, so that a server only ever runs code of its own version. Returns a function that gives
 * a bundle's path: the installed file, or a copy of the old one after an upgrade.
 */
export function holdBundles(installDir: string, stateDir: string): (name: string) => string {
  const held = new Map(LATE.map((name) => [name, openSync(join(installDir, name), 'r')]));
  const sources = new Map<string, Buffer>();
  return (name) => {
    const [fd, installed, copy] = [held.get(name)!, join(installDir, name), join(stateDir, name)];
    if (statSync(installed, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino) return installed;
    // A descriptor can be read to its end only once.
    sources.set(name, sources.get(name) ?? readFileSync(fd));
    replaceFile(copy, sources.get(name)!);
    return copy;
  };
}
