import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, normalize, relative, resolve } from 'node:path';
import { lookUpInGit } from '../../base/git-async.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { configHome, stateHome } from '../../base/paths.ts';
import { locateInProject } from '../../project/checkouts.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import type { Environment } from '../../protocol/wire.ts';
import { CLIENT_FILES } from '../settings-files.ts';

/** Guarded at any depth, in any folder. */
export const GUARDED_NAMES = [
  '.git',
  '.worktreeinclude',
  '.claude/crew.config.json',
  '.claude/crew',
  '.crew/settings.json',
  ...Object.values(CLIENT_FILES).flatMap(({ settings }) => settings),
];

/** Those paths at which a write could change git's data or hooks, crew's configuration, or the settings that keep a client guarded. */
export function guardedPathsIn(
  paths: string[],
  project: Project,
  env: Environment,
  cwd: string,
  brief?: string,
): string[] {
  if (paths.length === 0) return [];
  const top = findCheckout(cwd)?.dir ?? cwd;
  const exists = (path: string) => lstatSync(path, { throwIfNoEntry: false });
  const named = [...new Set([project.root, cwd, top, env.HOME || homedir()])].flatMap((dir) =>
    GUARDED_NAMES.filter((name) => exists(join(dir, name.split('/')[0]!))).map((name) => join(dir, name)),
  );
  const chosen = [brief, hooksFolder(project)].flatMap((place) =>
    place ? [project.root, top].map((dir) => resolve(dir, place)) : [],
  );
  // A guarded place may be a link, as into a repository of dotfiles. A place that contains the whole checkout is not guarded.
  const places = [...named, ...chosen, ...otherPlaces(project, env)]
    .map((place) => resolveLinks(place))
    .filter((place) => !isWithin(top, place));
  return paths.filter((path) => {
    const real = resolveLinks(path);
    // A member's own files link to folders in the home, such as the one where Gemini CLI keeps its plans.
    const spellings = isWithin(path, join(project.stateDir, 'members')) ? [real] : [path, real];
    return (
      spellings.some((each) => guardedNameIn(isWithin(each, top) ? relative(top, each) : each)) ||
      places.some((place) => isWithin(real.toLowerCase(), place.toLowerCase()))
    );
  });
}

/** Whether one of a task's files names this guarded file or its folder. A glob such as `**` covers it without naming it. */
export function isNamedBy(files: string[], path: string, project: Project): boolean {
  const inCheckout = locateInProject(project, path)?.path ?? '';
  const name = guardedNameIn(inCheckout);
  if (name === '.git' || isWithin(resolveLinks(path), dirname(project.stateDir))) return false;
  const hooks = hooksFolder(project);
  return files.some((entry) => {
    const fixedPart = entry.replace(/\/?[^/]*[*?{].*$|\/$/, '');
    const namesFolder = name ? fixedPart.split('/').includes(name.split('/')[0]!) : hooks && isWithin(fixedPart, hooks);
    return entry === inCheckout || (namesFolder && isWithin(inCheckout, fixedPart));
  });
}

/** What core.hooksPath names. husky generates `.husky/_`, which calls the hooks one folder up. */
export function hooksFolder({ root }: Project): string | undefined {
  const path = lookUpInGit(root, ['config', '--type=path', '--get', 'core.hooksPath']);
  return path && path !== '/dev/null' ? normalize(path).replace(/(\/_)?\/?$/, '') : undefined;
}

/** macOS ignores letter case. */
function guardedNameIn(path: string): string | undefined {
  return GUARDED_NAMES.find((name) => `/${path.toLowerCase()}/`.includes(`/${name.toLowerCase()}/`));
}

function otherPlaces({ root, stateDir }: Project, env: Environment): string[] {
  return [
    findCheckout(root)?.commonDir ?? stateDir,
    configHome(env),
    join(configHome(env), 'settings.json'),
    stateHome(env),
    ...Object.values(CLIENT_FILES).flatMap(({ elsewhere }) => elsewhere?.(env).flatMap((place) => place || []) ?? []),
  ];
}
