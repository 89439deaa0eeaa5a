import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, tryGit } from '../git.ts';

export const HOOKS_DIR = '.claude/crew/githooks';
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
const OURS = ['pre-commit', 'commit-msg'];

export function hooksPath(cwd: string, scope?: '--global'): string {
  return tryGit(cwd, ['config', ...(scope ? [scope] : []), '--type=path', '--get', 'core.hooksPath']).out;
}

/** Writes the hooks and points git at them, unless it points at someone else's. Returns what was done. */
export function installGitHooks(cwd: string, dir: string, scope: '--global' | '--local'): string {
  const current = tryGit(cwd, ['config', scope, '--type=path', '--get', 'core.hooksPath']).out;
  if (current && current !== dir && !current.endsWith(HOOKS_DIR))
    return `Left core.hooksPath at ${current}. Call crew commit-msg and crew pre-commit from the hooks there.`;
  mkdirSync(dir, { recursive: true });
  for (const name of HOOKS) writeFileSync(join(dir, name), script(name), { mode: 0o755 });
  if (scope === '--local') writeFileSync(join(dir, '.gitignore'), '*\n');
  if (current === dir) return '';
  // An absolute path, so that worktrees find them too.
  git(cwd, ['config', scope, 'core.hooksPath', dir]);
  return `Set core.hooksPath to ${dir}. The repository's own hooks still run first. To undo: git config ${scope} --unset core.hooksPath`;
}

function script(name: string): string {
  const own = `own="$(git rev-parse --git-common-dir)/hooks/${name}"\n[ ! -x "$own" ] || "$own" "$@" || exit $?\n`;
  return `#!/bin/sh\n# Written by crew init.\n${own}${OURS.includes(name) ? `command -v crew >/dev/null || exit 0\nexec crew ${name} "$@"\n` : ''}`;
}
