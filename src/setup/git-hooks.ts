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
/** Matches a hook as crew wrote it, with any path to Node and crew. A hook that the person has edited is theirs. */
const UNCHANGED = /^#!\/bin\/sh\n# Written by crew init\. .*\n! command -v crew .*\n\[ -x .*\nexec .* "\$@"\n$/;
/** Hook managers generate their hooks, and take the commands from these files. */
const MANAGER_FILES = /^(\.?lefthook(-local)?\.(ya?ml|toml|json)|\.pre-commit-config\.ya?ml|package\.json)$/;

const ownHooksDir = ({ stateDir }: Project) => join(dirname(stateDir), 'hooks');
const templateDir = (env: Environment) => join(configHome(env), 'git-template');
const globalSetting = (key: string) =>
  tryGit('/', ['config', '--global', '--includes', '--type=path', '--get', key]).out;

/** Returns what was done, and advice for each hook that crew may not write. */
export function installLocalHooks(project: Project): string {
  const missing = missingHooks(project);
  const dir = activeHooksDir(project);
  if (dir === ownHooksDir(project)) return writeHooks(dir, missing, 'crew uninstall');
  // core.hooksPath names a folder that belongs to a hook manager, the project or the person, so crew does not write there.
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
  // husky calls the hook one folder up. The pre-commit tool calls the hook that it renamed to NAME.legacy.
  return HOOKS.filter((name) => {
    const husky = dir.endsWith('/_') ? [join(dir, '..', name)] : [];
    const files = [join(dir, name), join(dir, `${name}.legacy`), ...husky, ...managed];
    return !files.some((path) => textOf(path).includes(`crew ${name}`));
  });
}

/** git copies its template folder into each repository that it makes or clones. */
export function installGlobalHooks(env: Environment): string {
  const theirs = globalSetting('init.templateDir');
  const dir = theirs || templateDir(env);
  const hooks = join(dir, 'hooks');
  const missing = HOOKS.filter((name) => !textOf(join(hooks, name)).includes(`crew ${name}`));
  const written = writeHooks(hooks, missing, 'crew uninstall --global');
  if (!theirs) {
    // This folder replaces git's own template, which has an exclude file that other tools expect.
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
  const statsOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });
  // If the folder is a link, it may lead into the project's files or into another repository.
  const free = names.filter((name) => !statsOf(join(dir, name)) && (statsOf(dir)?.isDirectory() ?? true));
  const advice = names.filter((name) => !free.includes(name)).map((name) => adviceFor(name, join(dir, name)));
  if (free.length === 0) return advice.join('\n');
  mkdirSync(dir, { recursive: true, mode: 0o755 });
  for (const name of free) writeFileSync(join(dir, name), script(name), { mode: 0o755, flag: 'wx' });
  const done = `Wrote the git hook${free.length > 1 ? 's' : ''} ${free.join(' and ')} in ${dir}. To undo: ${undo}`;
  return [done, ...advice].join('\n');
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

/** An editor may run git without crew on PATH. The hook then runs the crew that wrote it, never one from the repository. */
function script(name: string): string {
  const [node, crew] = [process.execPath, fileURLToPath(new URL('crew.cjs', import.meta.url))].map(quote);
  return `#!/bin/sh
${MARK}
! command -v crew >/dev/null || exec crew ${name} "$@"
[ -x ${node} ] && [ -f ${crew} ] || exit 0
exec ${node} ${crew} ${name} "$@"
`;
}
