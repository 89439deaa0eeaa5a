import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CREW } from './sandbox.js';

/** Gives a sandbox its own copy of crew, with some code put before each of the named bundles. Returns its folder. */
export function installCopy(box, preludes = {}) {
  const dist = join(box.base, 'install', 'dist');
  cpSync(dirname(CREW), dist, { recursive: true, filter: (path) => !path.endsWith('/types') });
  symlinkSync(join(CREW, '../../node_modules'), join(dist, '../node_modules'));
  for (const [name, code] of Object.entries(preludes))
    writeFileSync(join(dist, name), `'use strict';${code};${readFileSync(join(dist, name), 'utf8')}`);
  box.script = join(dist, 'crew.cjs');
  // In the shared cache, its compiled code would replace that of every other test.
  box.env.XDG_CACHE_HOME = join(box.base, 'install', 'cache');
  return dist;
}
