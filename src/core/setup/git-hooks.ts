import { existsSync, mkdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quote } from 'shlex';
import { namesIn, readText } from '../files.ts';
import { git, tryGit } from '../git.ts';
import type { Project } from '../project.ts';

/** How the path of crew's hooks ends, wherever they are. */
const ENDING = 'crew/githooks';
/** Where earlier versions put them. Among the files, any clone or pull could bring hooks of its own. */
const EXPOSED_DIR = `.claude/${ENDING}`;
/** Setting core.hooksPath turns every hook of the repository off, so each is passed on (githooks(5), client side). */
const HOOKS = [
  ...[
    'applypatch-msg',
    'pre-applypatch',
    'post-applypatch',
    'pre-commit',
    'pre-merge-commit',
    'prepare-commit-msg',
    'commit-msg',
  ],
  ...[
    'post-commit',
    'pre-rebase',
    'post-checkout',
    'post-merge',
    'pre-push',
    'post-rewrite',
    'pre-auto-gc',
    'sendemail-validate',
  ],
  ...['pre-receive', 'update', 'post-receive', 'post-update'],
];
const MARK = '# Written by crew init.';
/** Beside the hooks, what was there before them: a file of the same name, or the value of core.hooksPath. */
const FORMER = '.before-crew';
const OURS = ['pre-commit', 'commit-msg'];

export function hooksPath(cwd: string, scope?: '--global'): string {
  return tryGit(cwd, ['config', ...(scope ? [scope] : []), '--type=path', '--get', 'core.hooksPath']).out;
}

/** Whether git runs hooks that an earlier crew put among the repository's files. */
export function hasExposedHooks({ root }: Project): boolean {
  const current = hooksPath(root);
  return isAbsolute(current) && current.endsWith(EXPOSED_DIR);
}

export function installLocalHooks(project: Project): string {
  if (hasExposedHooks(project)) removeLocalHooks(project, false);
  return installGitHooks(project.root, join(project.stateDir, 'githooks'), '--local');
}

export function removeLocalHooks(project: Project, isDryRun: boolean): string[] {
  const dir = hasExposedHooks(project) ? join(project.root, EXPOSED_DIR) : join(project.stateDir, 'githooks');
  return removeGitHooks(project.root, dir, '--local', isDryRun);
}

/** Writes the hooks and points git at them, unless it points at someone else's. Returns what was done. */
export function installGitHooks(cwd: string, dir: string, scope: '--global' | '--local'): string {
  const current = tryGit(cwd, ['config', scope, '--type=path', '--get', 'core.hooksPath']).out;
  if (current && current !== dir && !current.endsWith(ENDING))
    return `Left core.hooksPath at ${current}. Call crew commit-msg and crew pre-commit from the hooks there.`;
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const isNew = !isOurs(join(dir, OURS[0]!));
  // Before the hooks, which show that it has been noted.
  if (current && isNew) writeFileSync(join(dir, FORMER), tryGit(cwd, ['config', scope, '--get', 'core.hooksPath']).out);
  for (const name of HOOKS) {
    const path = join(dir, name);
    if (existsSync(path) && !isOurs(path)) renameSync(path, path + FORMER);
    writeFileSync(path, script(name), { mode: 0o755 });
  }
  if (current === dir) return '';
  // An absolute path, so that worktrees find them too.
  git(cwd, ['config', scope, 'core.hooksPath', dir]);
  return `Set core.hooksPath to ${dir}. The repository's own hooks still run first. To undo: crew uninstall${scope === '--global' ? ' --global' : ''}`;
}

/** Puts core.hooksPath and the folder back as they were. Returns what it removes, or would. */
export function removeGitHooks(cwd: string, dir: string, scope: '--global' | '--local', isDryRun: boolean): string[] {
  const current = tryGit(cwd, ['config', scope, '--type=path', '--get', 'core.hooksPath']).out;
  const former = readText(join(dir, FORMER));
  const files = [...HOOKS, '.gitignore'].map((name) => join(dir, name)).filter(isOurs);
  // It names another folder once the repository has moved.
  const isSet = (current === dir || (isAbsolute(current) && current.endsWith(ENDING))) && current !== former;
  if (!isDryRun) {
    if (isSet) git(cwd, ['config', scope, ...(former ? ['core.hooksPath', former] : ['--unset', 'core.hooksPath'])]);
    for (const path of files) {
      if (existsSync(path + FORMER)) renameSync(path + FORMER, path);
      else rmSync(path);
    }
    rmSync(join(dir, FORMER), { force: true });
    if (files.length > 0 && namesIn(dir).length === 0) rmdirSync(dir);
  }
  return [
    ...(isSet ? [`its core.hooksPath${former ? `, back to ${former}` : ''}`] : []),
    ...(files.length > 0 ? [`the git hooks in ${dir}`] : []),
  ];
}

function isOurs(path: string): boolean {
  const text = existsSync(path) ? readFileSync(path, 'latin1') : '';
  return text.includes(MARK) || text === '*\n';
}

function script(name: string): string {
  const own = `own="$(git rev-parse --git-common-dir)/hooks/${name}"\n[ ! -x "$own" ] || "$own" "$@" || exit $?\n`;
  return `#!/bin/sh\n${MARK}\n${own}${OURS.includes(name) ? callOf(name) : ''}`;
}

/** An editor's git may have a bare PATH. Then it is the crew that wrote the hook, never one that a repository brings. */
function callOf(name: string): string {
  const [node, crew] = [process.execPath, fileURLToPath(new URL('crew.cjs', import.meta.url))].map(quote);
  return `! command -v crew >/dev/null || exec crew ${name} "$@"
[ -x ${node} ] && [ -f ${crew} ] || exit 0
exec ${node} ${crew} ${name} "$@"
`;
}
