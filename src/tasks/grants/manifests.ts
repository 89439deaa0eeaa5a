// The files that say what a project installs.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isCheckConfiguration } from '../gate/gate-changes.ts';

/** By manifest, the files that an install writes along with it. */
const LOCK_FILES = new Map(
  Object.entries({
    'package.json': [
      'package-lock.json',
      'npm-shrinkwrap.json',
      'pnpm-lock.yaml',
      'yarn.lock',
      'bun.lock',
      'bun.lockb',
    ],
    'deno.json': ['deno.lock'],
    'pyproject.toml': ['uv.lock', 'poetry.lock', 'pdm.lock'],
    Pipfile: ['Pipfile.lock'],
    'Cargo.toml': ['Cargo.lock'],
    'go.mod': ['go.sum'],
    Gemfile: ['Gemfile.lock'],
    'composer.json': ['composer.lock'],
    'mix.exs': ['mix.lock'],
    'pubspec.yaml': ['pubspec.lock'],
    'Package.swift': ['Package.resolved'],
  }),
);
const NAMES = [...LOCK_FILES].flat(2).map((name) => name.toLowerCase());
const OTHERS =
  /(^|\/)((requirements|constraints)([^/]*|\/[^/]+)\.(txt|in)|setup\.py|environment\.ya?ml|libs\.versions\.toml|\.pnpmfile\.cjs|\.gitignore)$|\.(gemspec|[cf]sproj|lock|lockfile)$/i;

/** A manifest, a lock file or the configuration of tests. A grant of one is called out. */
export function bearsOnChecks(path: string): boolean {
  return NAMES.includes(basename(path).toLowerCase()) || OTHERS.test(path) || isCheckConfiguration(path);
}

/** The lock files that go with a manifest: those in its folder or, in a workspace, in the nearest one above. */
export function lockFilesBeside(dir: string, path: string): string[] {
  const names = LOCK_FILES.get(basename(path)) ?? [];
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    const found = names.map((name) => join(folder, name)).filter((lock) => existsSync(join(dir, lock)));
    if (found.length > 0 || dirname(folder) === folder) return found;
  }
}
