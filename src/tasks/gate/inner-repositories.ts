import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from '../../base/git.ts';
import { summarize } from '../../protocol/text.ts';

/** A folder with a `.git` of its own would land without its files, unless it is a submodule. */
export function objectToInnerRepositories(dir: string, changed: string[]): string | undefined {
  const inner = changed.map((path) => path.replace(/\/$/, '')).filter((path) => existsSync(join(dir, path, '.git')));
  if (inner.length === 0) return undefined;
  const declared = tryGit(dir, [
    'config',
    '--file',
    '.gitmodules',
    '-z',
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ]).out;
  const undeclared = inner.filter((path) => !declared.includes(`\n${path}\0`));
  if (undeclared.length === 0) return undefined;
  return `A git repository inside this one would land without its files: ${summarize(undeclared)}. Move it to /tmp, or delete its .git and add its files.`;
}
