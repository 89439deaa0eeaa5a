// crew's two checks, as ordinary git hooks. crew never sets core.hooksPath, and never overwrites a hook.
import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shlex';
import { attempt } from '../base/attempt.ts';
import { namesIn } from '../base/files.ts';
import { git, tryGit } from '../base/git.ts';
import { configHome } from '../base/paths.ts';
import type { Project } from '../project/project.ts';
import type { Environment } from '../protocol/wire.ts';

const HOOKS = ['pre-commit', 'commit-msg'];
const MARK = '# Written by crew init. crew uninstall removes it.';
/** The hook as it was written, whichever Node and crew it names. One that the person has added to is theirs. */
const UNCHANGED = /^#!\/bin\/sh\n# Written by crew init\. .*\n! command -v crew .*\n\[ -x .*\nexec .* "\$@"\n$/;
/** Hook managers generate their hooks, and take the commands from these files. */
const MANAGER_FILES = /^(\.?lefthook(-local)?\.(ya?ml|toml|json)|\.pre-commit-config\.ya?ml|package\.json)$/;

const ownHooksDir = ({ stateDir }: Project) => join(dirname(stateDir), 'hooks');
const templateDir = (env: Environment) => join(configHome(env), 'git-template');
const globalSetting = (key: string) =>
  tryGit('/', ['config', '--global', '--includes', '--type=path', '--get', key]).out;

/** Returns what was done, and what the person has to do where a hook is theirs. */
export function installLocalHooks(project: Project): string {
  const missing = missingHooks(project);
  const dir = activeHooksDir(project);
  if (dir === ownHooksDir(project)) return writeHooks(dir, missing, 'crew uninstall');
  // That folder is a hook manager's, the project's, or that of all the person's repositories.
  return missing.map((name) => adviceFor(name, join(dir.replace(/\/\.husky\/_$/, '/.husky'), name))).join('\n');
}

export function removeLocalHooks(project: Project, isDryRun: boolean): string[] {
  return removeHooks(ownHooksDir(project), isDryRun);
}

/** The checks that no hook of this repository calls. */
export function missingHooks(project: Project): string[] {
  const { root } = project;
  const dir = activeHooksDir(project);
  const managed = namesIn(root)
    .filter((name) => MANAGER_FILES.test(name))
    .map((name) => join(root, name));
  // husky calls the hook one folder up, and pre-commit the one that it has moved aside.
  return HOOKS.filter((name) => {
    const files = [
      join(dir, name),
      join(dir, `${name}.legacy`),
      ...(dir.endsWith('/_') ? [join(dir, '..', name)] : []),
      ...managed,
    ];
    return !files.some((path) => textOf(path).includes(`crew ${name}`));
  });
}

/** git copies its template folder into each repository that it makes or clones. */
export function installGlobalHooks(env: Environment): string {
  const theirs = globalSetting('init.templateDir');
  const dir = theirs || templateDir(env);
  const hooks = join(dir, 'hooks');
  const written = writeHooks(
    hooks,
    HOOKS.filter((name) => !textOf(join(hooks, name)).includes(`crew ${name}`)),
    'crew uninstall --global',
  );
  if (!theirs) {
    // It takes the place of git's own template, whose exclude file other tools expect.
    mkdirSync(join(dir, 'info'), { recursive: true });
    writeFileSync(join(dir, 'info', 'exclude'), '', { flag: 'a' });
    git('/', ['config', '--global', 'init.templateDir', dir]);
  }
  const setting = theirs ? '' : `Set init.templateDir to ${dir}. `;
  return (
    written && `${written}\n${setting}Each new clone gets the hooks. In one that exists, run: crew init --only hooks`
  );
}

export function removeGlobalHooks(env: Environment, isDryRun: boolean): string[] {
  const dir = globalSetting('init.templateDir');
  const removed = dir ? removeHooks(join(dir, 'hooks'), isDryRun) : [];
  const hasOthers = namesIn(join(templateDir(env), 'hooks')).some(
    (name) => !UNCHANGED.test(textOf(join(dir, 'hooks', name))),
  );
  if (dir !== templateDir(env) || hasOthers) return removed;
  if (!isDryRun) git('/', ['config', '--global', '--unset', 'init.templateDir']);
  return [...removed, 'its init.templateDir'];
}

function activeHooksDir(project: Project): string {
  const { out } = tryGit(project.root, ['config', '--type=path', '--get', 'core.hooksPath']);
  return out ? resolve(project.root, out) : ownHooksDir(project);
}

function writeHooks(dir: string, names: string[], undo: string): string {
  // A link would lead into the project's files, or another repository's.
  const isFree = (name: string) =>
    [join(dir, name), dir].every((path, at) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return !stats || (at === 1 && stats.isDirectory());
    });
  const free = names.filter(isFree);
  if (free.length > 0) mkdirSync(dir, { recursive: true, mode: 0o755 });
  for (const name of free) writeFileSync(join(dir, name), script(name), { mode: 0o755, flag: 'wx' });
  return [
    ...(free.length > 0
      ? [`Wrote the git hook${free.length > 1 ? 's' : ''} ${free.join(' and ')} in ${dir}. To undo: ${undo}`]
      : []),
    ...names.filter((name) => !free.includes(name)).map((name) => adviceFor(name, join(dir, name))),
  ].join('\n');
}

function adviceFor(name: string, path: string): string {
  const line = `! command -v crew >/dev/null || crew ${name}${name === 'commit-msg' ? ' "$1"' : ''} || exit 1`;
  return `Left ${path} alone. For crew's check, add this line near its top, or to your hook manager's list:\n  ${line}`;
}

function removeHooks(dir: string, isDryRun: boolean): string[] {
  const ours = namesIn(dir)
    .map((name) => join(dir, name))
    .filter((path) => UNCHANGED.test(textOf(path)));
  if (!isDryRun) for (const path of ours) rmSync(path);
  return ours.length > 0 ? [`its git hooks in ${dir}`] : [];
}

export const textOf = (path: string): string => attempt(() => readFileSync(path, 'utf8')) ?? '';

/** An editor's git may have a bare PATH. Then it is the crew that wrote the hook, never one that a repository brings. */
function script(name: string): string {
  const [node, crew] = [process.execPath, fileURLToPath(new URL('crew.cjs', import.meta.url))].map(quote);
  return `#!/bin/sh
${MARK}
! command -v crew >/dev/null || exec crew ${name} "$@"
[ -x ${node} ] && [ -f ${crew} ] || exit 0
exec ${node} ${crew} ${name} "$@"
`;
}
