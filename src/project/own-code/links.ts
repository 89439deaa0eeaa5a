// `npm link` and workspaces install a project as a link to its sources, which stays pointed at one checkout.
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Checkouts } from './environment.ts';

/** The system's folders are large, and hold no links to a project. */
const SYSTEM = /^(\/usr)?\/s?bin\/?$/;

/** For each link on PATH or NODE_PATH into another checkout, puts a link to this worktree's code before it. */
export function withOwnLinks(checkouts: Checkouts, gitDir: string, env: Environment): Environment {
  const result = { ...env };
  for (const name of ['PATH', 'NODE_PATH']) {
    const dirs = (env[name] ?? '').split(delimiter).filter((dir) => dir.startsWith('/') && !SYSTEM.test(dir));
    const links = new Map(dirs.flatMap((dir) => linksToOtherCode(checkouts, dir)).reverse());
    // Git hooks must call the running crew, even when the project is crew itself.
    links.delete('crew');
    if (links.size === 0) continue;
    const overlay = join(gitDir, 'crew-links', name);
    rmSync(overlay, { recursive: true, force: true });
    for (const [link, ownPath] of links) {
      mkdirSync(dirname(join(overlay, link)), { recursive: true });
      symlinkSync(ownPath, join(overlay, link));
    }
    result[name] = `${overlay}${delimiter}${env[name]}`;
  }
  return result;
}

/** Throws if a node_modules here or above links to another checkout. No variable can stop Node from searching there. */
export function requireOwnPackages(checkouts: Checkouts): void {
  const found = new Set<string>();
  for (let dir = checkouts.own; dir !== dirname(dir); dir = dirname(dir)) {
    const modules = join(dir, 'node_modules');
    const [name] = linksToOtherCode(checkouts, modules).find(([link]) => !found.has(link)) ?? [];
    if (name)
      throw new CrewError(
        `${join(modules, name)} leads to another checkout's code, so the gate would not test this task's. Have prepare install the packages in the worktree, such as with npm ci.`,
        'failed',
      );
    for (const entry of entriesOf(modules)) found.add(entry.name);
  }
}

/** Each link's name, and what it would point at in this worktree. */
function linksToOtherCode(checkouts: Checkouts, dir: string): [name: string, ownPath: string][] {
  return entriesOf(dir).flatMap(({ name, isLink }): [string, string][] => {
    const place = isLink ? checkouts.locate(join(dir, name)) : undefined;
    // Installed packages and interpreters are no part of the project.
    return place && !/(^|\/)(node_modules|venv|\.[^/]+)\//.test(place.path) ? [[name, place.ownPath]] : [];
  });
}

/** A folder's entries. Scoped packages are listed as `@scope/name`. */
function entriesOf(dir: string, scope = ''): { name: string; isLink: boolean }[] {
  return (attempt(() => readdirSync(dir, { withFileTypes: true })) ?? []).flatMap((entry) =>
    !scope && entry.name.startsWith('@') && entry.isDirectory()
      ? entriesOf(join(dir, entry.name), `${entry.name}/`)
      : { name: scope + entry.name, isLink: entry.isSymbolicLink() },
  );
}
