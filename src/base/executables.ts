import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import type { Environment } from '../protocol/wire.ts';
import { resolveWindowsProgram } from './windows/launcher.ts';

/** The words that run a program, which on Windows may be an interpreter and a script. */
export function findProgram(name: string, env: Environment, cwd: string): string[] | undefined {
  if (process.platform === 'win32') {
    const files = { exists: isExecutable, read: (path: string) => readFileSync(path, 'utf8') };
    return resolveWindowsProgram(name, env.Path ?? env.PATH ?? '', cwd, files);
  }
  const file = findExecutable(name, env, cwd);
  return file === undefined ? undefined : [file];
}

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
