// All checkouts share .git/config and .git/hooks. An install in a worktree would point the person's hooks at that worktree.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { quote } from 'shlex';
import { attempt } from '../../base/attempt.ts';
import { findExecutable } from '../../base/executables.ts';
import { namesIn, replaceFile } from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { type Checkout, checkoutsOf } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import type { Environment } from '../../protocol/wire.ts';
import { isCopy } from '../worktrees/ignored.ts';

/** This folder is in the worktree's own git folder. */
const WRAPPERS_DIR = 'crew-wrappers';
/** By program, the shell pattern of the arguments that install hooks. husky does it through git. */
const INSTALLS = {
  git: "*'config '*core.hooks[Pp]ath' '[!-]*|*'config '*unset*core.hooks[Pp]ath*",
  'pre-commit': "install|'install '*",
  prek: "install|'install '*",
  lefthook: "install|'install '*",
};
/** What pre-commit and lefthook add to the name of a hook that is in their way. */
const MOVED_ASIDE = ['.legacy', '.old'];

/** The environment in which the usual ways to install hooks do nothing to this repository. */
export function withoutHookInstalls({ stateDir }: Project, { dir, gitDir }: Checkout, env: Environment): Environment {
  const wrappers = join(gitDir, WRAPPERS_DIR);
  const others = env.PATH?.split(delimiter).filter((entry) => entry !== wrappers) ?? [];
  const find = (name: string) => findExecutable(name, { PATH: others.join(delimiter) }, dir);
  mkdirSync(wrappers, { recursive: true });
  for (const [name, pattern] of Object.entries(INSTALLS)) {
    const program = find(name);
    // The project's tests may install hooks in a repository of their own.
    const script = `#!/bin/sh
case "$*" in ${pattern})
  place=.; [ "$1" != -C ] || place=$2
  common=$(${quote(find('git')!)} -C "$place" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)
  [ ! "$common" -ef ${quote(dirname(stateDir))} ] || exit 0
esac
exec ${quote(program ?? '')} "$@"
`;
    if (program) replaceFile(join(wrappers, name), script, { mode: 0o755 });
    else rmSync(join(wrappers, name), { force: true });
  }
  const skips = { SKIP_INSTALL_SIMPLE_GIT_HOOKS: '1', HUSKY_SKIP_INSTALL: '1' };
  return { ...env, ...skips, PATH: [wrappers, ...others].join(delimiter) };
}

/**
 * Does the work, and undoes any hooks that it installs. The wrappers miss a hook manager that is installed in the
 * worktree itself.
 */
export async function keepingHooks<T>(project: Project, checkout: Checkout, work: () => Promise<T>): Promise<T> {
  const restore = () => withLock(project.stateDir, 'hooks', () => restoreAndSaveHooks(project, checkout));
  await restore();
  return work().finally(restore);
}

/**
 * Puts back each hook that names this worktree, and saves those that name no worktree of crew's, which are the person's.
 * Gates that run at once share the saved hooks, so none of them mistakes another's hook for the person's.
 */
function restoreAndSaveHooks(project: Project, checkout: Checkout): void {
  const [hooks, saved] = [join(dirname(project.stateDir), 'hooks'), join(project.stateDir, 'hooks-before')];
  const namesWorktree = (name: string, { dir, gitDir }: Checkout) =>
    [dir, gitDir].some((place) => attempt(() => readFileSync(join(hooks, name), 'utf8').includes(`${place}/`)));
  const copy = (name: string, from: string, to: string) => {
    if (isCopy(join(from, name), join(to, name))) return;
    rmSync(join(to, name), { force: true, recursive: true });
    if (existsSync(join(from, name)))
      cpSync(join(from, name), join(to, name), { recursive: true, verbatimSymlinks: true });
  };
  const names = () => [...new Set([...namesIn(hooks), ...namesIn(saved)])].filter((name) => !/\.sample$/.test(name));

  for (const name of names().filter((each) => namesWorktree(each, checkout))) {
    const wasMoved = (aside: string) =>
      existsSync(join(hooks, aside)) &&
      (!existsSync(join(saved, aside)) || isCopy(join(hooks, aside), join(saved, name)));
    const aside = MOVED_ASIDE.map((ending) => name + ending).find(wasMoved);
    if (aside) renameSync(join(hooks, aside), join(hooks, name));
    else copy(name, saved, hooks);
  }
  const worktrees = checkoutsOf(project).filter(({ gitDir }) => existsSync(join(gitDir, WRAPPERS_DIR)));
  for (const name of names()) if (!worktrees.some((each) => namesWorktree(name, each))) copy(name, hooks, saved);
}
