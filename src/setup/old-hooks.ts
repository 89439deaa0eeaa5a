// Version 0.1.0 pointed core.hooksPath at a folder of its own, which switched off Git LFS and hook managers. This undoes that.
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { namesIn } from '../base/files.ts';
import { git, tryGit } from '../base/git.ts';
import type { Project } from '../project/project.ts';
import type { Environment } from '../protocol/wire.ts';
import { installGlobalHooks, installLocalHooks, textOf } from './git-hooks.ts';
import { oldHookFolders } from './old-hook-folders.ts';

/** Beside the hooks, this file held the earlier value of core.hooksPath. */
const FORMER = '.before-crew';
const MARK = '# Written by crew init.\n';
/** Matches every line of a hook that version 0.1.0 wrote. */
const OWN_LINE =
  /^(#!\/bin\/sh|# Written by crew init\.|own=.*|\[ ! -x "\$own" \].*|! command -v crew .*|\[ -x .* \|\| exit 0|exec .* "\$@"|)$/;

/** Returns what was changed. */
export function undoOldHooks(project: Project, env: Environment): string[] {
  const { local, global } = oldHookFolders(project.stateDir, env);
  const changes: string[] = [];
  const wasGlobal = existsSync(global) && restoreSetting(project.root, global, '--global', changes);
  const wasLocal = existsSync(local) && restoreSetting(project.root, local, '--local', changes);
  changes.push(...clearFolder(global), ...clearFolder(local, join(dirname(project.stateDir), 'hooks')));
  if (wasGlobal) changes.push(installGlobalHooks(env));
  const isSetUp = existsSync(join(project.root, '.git')) && existsSync(join(project.root, '.claude/crew.config.json'));
  if (wasLocal || (wasGlobal && isSetUp)) changes.push(installLocalHooks(project));
  if (wasGlobal || (wasLocal && existsSync(join(dirname(project.stateDir), 'lfs'))))
    changes.push(
      'Git LFS may have pushed no content meanwhile. Where you use it, run: git lfs install && git lfs push --all origin',
    );
  return changes.filter(Boolean);
}

/** Restores core.hooksPath if crew had set it. Returns whether it did. */
function restoreSetting(cwd: string, dir: string, scope: '--global' | '--local', changes: string[]): boolean {
  const current = tryGit(cwd, ['config', scope, '--get', 'core.hooksPath']).out;
  const former = textOf(join(dir, FORMER));
  // After the repository is moved or copied, the setting still names the original folder.
  const isOriginalFolder =
    isAbsolute(current) &&
    current.endsWith('/crew/githooks') &&
    (!existsSync(current) || textOf(join(current, 'pre-commit')).includes(MARK));
  if (current === former || !(current === dir || isOriginalFolder)) return false;
  git(cwd, ['config', scope, ...(former ? ['core.hooksPath', former] : ['--unset', 'core.hooksPath'])]);
  const what = former ? `Set core.hooksPath back to ${former}` : 'Unset core.hooksPath';
  changes.push(
    `${what} in your ${scope.slice(2)} git configuration. An earlier crew init had set it, which kept other hooks from running.`,
  );
  return true;
}

/** Removes crew's old hooks. Other hooks move to `hooksDir` if their name is free there, or else to a backup folder. */
function clearFolder(dir: string, hooksDir?: string): string[] {
  if (!existsSync(dir)) return [];
  rmSync(join(dir, FORMER), { force: true });
  const changes: string[] = [];
  for (const name of namesIn(dir)) {
    const text = textOf(join(dir, name));
    if (text.includes(MARK) && text.split('\n').every((line) => OWN_LINE.test(line))) rmSync(join(dir, name));
    // An edited hook of crew's is not moved, because in git's folder it would call itself.
    else if (hooksDir && !text.includes(MARK) && !existsSync(join(hooksDir, name))) {
      mkdirSync(hooksDir, { recursive: true });
      renameSync(join(dir, name), join(hooksDir, name));
      changes.push(`Moved your hook ${name} to ${hooksDir}.`);
    }
  }
  const left = namesIn(dir);
  if (left.length === 0) rmdirSync(dir);
  else {
    const kept = `${dir}.${Date.now()}.bak`;
    renameSync(dir, kept);
    changes.push(`git no longer runs ${left.join(', ')}, which had lines of your own. They are kept in ${kept}.`);
  }
  return changes;
}
