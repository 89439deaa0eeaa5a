// Makes the commands in a worktree run that worktree's code, although the person's shell was set up for another checkout.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gitAsync } from '../../base/git-async.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import type { Environment } from '../../protocol/wire.ts';
import { checkoutsOf } from '../checkouts.ts';
import type { Project } from '../project.ts';

const SEARCH_PATH = /PATH$|^(RUBY|PERL5?)LIB$/;
/** Folders of build output, which was built from the other checkout's sources. */
const BUILT = /(^|\/)(target|_?build|dist|out|lib)(\/|$)/;
const INSTALLED = /(^|\/)(node_modules|(site|dist)-packages|vendor)(\/|$)/;
/** Variables that locate the files of the person, crew, git or a client, and not the project's code. */
const PERSONAL = /^(HOME|(OLD)?PWD|_|(CREW|GIT|XDG|DIRENV|CLAUDE|CODEX|GEMINI|OPENCODE|PI)_.*)$/;
/** The folder of sitecustomize.py, which Python runs when it starts. */
export const pythonHelper = (): string => fileURLToPath(new URL('python', import.meta.url));

/** A worktree, and the repository's other checkouts. */
export class Checkouts {
  /** The innermost first, since a worktree can lie inside the main checkout. */
  readonly all: string[];

  constructor(
    project: Project,
    readonly own: string,
  ) {
    this.all = checkoutsOf(project)
      .map(({ dir }) => dir)
      .sort((a, b) => b.length - a.length);
  }

  /** For a path in another checkout: that checkout, the path from its top, and the same place in this worktree. */
  locate(path: string): { checkout: string; path: string; ownPath: string } | undefined {
    const real = resolveLinks(resolve(this.own, path));
    const checkout = this.all.find((dir) => isWithin(real, dir));
    if (!checkout || checkout === this.own) return undefined;
    const inside = relative(checkout, real) || '.';
    return { checkout, path: inside, ownPath: join(this.own, inside) };
  }

  /** This worktree's path for a path in another checkout, if git tracks what is there. */
  async locateSource(path: string): Promise<string | undefined> {
    const place = this.locate(path);
    if (!place || /^\.git(\/|$)/.test(place.path)) return undefined;
    const isSource = place.path === '.' || (await gitAsync(place.checkout, ['ls-files', '--', place.path])) !== '';
    return isSource ? place.ownPath : undefined;
  }
}

/** The environment with its search paths, and Python's editable installs, leading to this worktree. */
export async function withOwnSearchPaths(checkouts: Checkouts, env: Environment): Promise<Environment> {
  const result = { ...env };
  for (const [name, value] of Object.entries(env)) {
    if (!value || !SEARCH_PATH.test(name) || PERSONAL.test(name)) continue;
    const entries = value.split(delimiter);
    // Many variables end in PATH but name a single file, such as a database.
    const isList = entries.length > 1 || /^(NODE_|PYTHON|CLASS|GO|LD_LIBRARY_|)PATH$|LIB$/.test(name);
    const moved = await Promise.all(entries.map((entry) => ownEntries(checkouts, entry, isList)));
    if (moved.flat().join(delimiter) !== value) result[name] = [...new Set(moved.flat())].join(delimiter);
  }
  const pythonPath = new Set([pythonHelper(), ...(result.PYTHONPATH?.split(delimiter) ?? [])]);
  return {
    ...result,
    PYTHONPATH: [...pythonPath].join(delimiter),
    CREW_CHECKOUTS: [checkouts.own, ...checkouts.all].join('\n'),
  };
}

/** Points other variables, such as BUNDLE_GEMFILE or NODE_OPTIONS, from another checkout's sources to this worktree. */
export async function withOwnSources(checkouts: Checkouts, env: Environment): Promise<Environment> {
  const result = { ...env };
  const others = checkouts.all.filter((dir) => dir !== checkouts.own);
  for (const [name, value] of Object.entries(env)) {
    if (!value || SEARCH_PATH.test(name) || PERSONAL.test(name)) continue;
    const isOnePath = isAbsolute(value) && existsSync(value);
    let next = value;
    for (const path of isOnePath ? [value] : pathsUnder(others, value).reverse())
      next = replaceLast(next, path, (await checkouts.locateSource(path)) ?? path);
    result[name] = next;
  }
  return result;
}

/** The paths in a text that begin with one of these folders. */
export function pathsUnder(dirs: string[], text: string): string[] {
  if (dirs.length === 0) return [];
  const heads = dirs.map((dir) => dir.replace(/[^\w/]/g, '\\$&')).join('|');
  return text.match(new RegExp(`(?:${heads})[^\\s:;,"'&|)]*`, 'g')) ?? [];
}

function replaceLast(text: string, old: string, next: string): string {
  const at = text.lastIndexOf(old);
  return text.slice(0, at) + next + text.slice(at + old.length);
}

/** What replaces one entry of a search path. Installed tools stay on the path, after the worktree's own folder. */
async function ownEntries(checkouts: Checkouts, entry: string, isList: boolean): Promise<string[]> {
  // Other relative entries depend on the command's current folder, so they need no change.
  const place = isAbsolute(entry) || entry.startsWith('..') ? checkouts.locate(entry) : undefined;
  if (!place || /^\.git(\/|$)/.test(place.path)) return [entry];
  if (await checkouts.locateSource(entry)) return [place.ownPath];
  if (!isList) return [entry];
  return BUILT.test(place.path) && !INSTALLED.test(place.path) ? [place.ownPath] : [place.ownPath, entry];
}
