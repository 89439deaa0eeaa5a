// Reads a repository's files for a gate proposal, without following a link out of it.

import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { parse } from 'yaml';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readText } from '../../base/files.ts';
import { tryGit } from '../../base/git.ts';
import { realPathInside } from '../../base/inside.ts';
import { isObject } from '../../base/json.ts';
import { isNestedOver } from '../../base/yaml.ts';

const WITH_PATTERNS = { env: { GIT_LITERAL_PATHSPECS: '0' } };
const SOURCES = ['js', 'cjs', 'mjs', 'ts', 'mts', 'tsx', 'py', 'go', 'rs', 'java', 'kt', 'rb'].map((end) => `*.${end}`);

const MAX_YAML_DEPTH = 64;

export type Fields = Record<string, unknown>;

/** The files that a fresh worktree will have: no ignored ones. Paths are from the root, which is `.`. */
export class RepoFiles {
  readonly root: string;
  readonly files: string[];
  readonly #tracked: Set<string>;
  readonly #present: Set<string>;
  readonly #texts = new Map<string, string>();
  readonly #variables = new Map<string, boolean>();

  constructor(root: string, reach: 'tracked' | 'all' = 'all') {
    this.root = realpathSync.native(root);
    this.#tracked = new Set(this.#list('--cached'));
    const others = reach === 'all' ? (this.#list('--others', '--exclude-standard') ?? namesIn(root)) : [];
    this.files = [...this.#tracked, ...others];
    this.#present = new Set(this.files);
  }

  has(dir: string, name: string): boolean {
    return this.#present.has(posix.join(dir, name));
  }

  isTracked(dir: string, name: string): boolean {
    return this.#tracked.has(posix.join(dir, name));
  }

  /** If the manifest is committed, the lock file must be committed too, or a worktree will not have it. */
  hasLock(dir: string, lock: string, manifest: string): boolean {
    return this.isTracked(dir, manifest) ? this.isTracked(dir, lock) : this.has(dir, lock);
  }

  /** The files below a folder, by their paths from it. */
  below(dir: string): string[] {
    if (dir === '.') return this.files;
    return this.files.filter((path) => path.startsWith(`${dir}/`)).map((path) => path.slice(dir.length + 1));
  }

  /** Empty for a file that is missing, is no text, or is a link out of the repository. */
  read(dir: string, name: string): string {
    const path = posix.join(dir, name);
    if (!this.#texts.has(path)) {
      const real = this.#present.has(path) && realPathInside(posix.join(this.root, path), this.root);
      this.#texts.set(path, (real && attempt(() => readText(real))) || '');
    }
    return this.#texts.get(path)!;
  }

  /** A file that cannot be parsed counts as empty. */
  readYaml(dir: string, name: string): Fields {
    const text = this.read(dir, name);
    if (isNestedOver(text, MAX_YAML_DEPTH)) return {};
    return objectOf(attempt(() => parse(text, { logLevel: 'error', merge: true, uniqueKeys: false })));
  }

  /** Whether git ignores the path. To ask about a folder, end `name` with a slash. */
  ignores(dir: string, name: string): boolean {
    return tryGit(this.root, ['check-ignore', '--quiet', '--', posix.join(dir, name)], WITH_PATTERNS).ok;
  }

  /** Whether some line of source code seems to read this environment variable. */
  readsVariable(name: string): boolean {
    const isAboutEnvironment = ['(', '-e', 'env', '-e', 'Env', '-e', 'ENV', ')'];
    const args = ['grep', '-qF', '-e', name, '--and', ...isAboutEnvironment, '--', ...SOURCES];
    if (!this.#variables.has(name)) this.#variables.set(name, tryGit(this.root, args, WITH_PATTERNS).ok);
    return this.#variables.get(name)!;
  }

  #list(...flags: string[]): string[] | undefined {
    const { ok, out } = tryGit(this.root, ['ls-files', '-z', ...flags]);
    return ok ? out.split('\0').filter(Boolean) : undefined;
  }
}

/** A path from the root, with no slash at its end. */
export function resolveDir(dir: string, path: string): string {
  return posix.isAbsolute(path) ? path : posix.join(dir, path).replace(/\/$/, '');
}

export function objectOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}
