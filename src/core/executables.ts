import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import type { Environment } from '../protocol/wire.ts';

/** Where a shell with this environment would find a program. */
export function findExecutable(name: string, env: Environment, cwd: string): string | undefined {
  const dirs = name.includes('/') ? [''] : (env.PATH ?? '/usr/bin:/bin').split(delimiter);
  return dirs.map((dir) => resolve(cwd, dir, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
