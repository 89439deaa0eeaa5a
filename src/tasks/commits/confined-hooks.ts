// A repository's hooks run a worktree's code, such as its linter. git itself stays outside, where it can sign.
import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { join as joinWords } from 'shlex';
import { attempt } from '../../base/attempt.ts';
import { namesIn } from '../../base/files.ts';
import { git } from '../../base/git.ts';
import type { Environment } from '../../protocol/wire.ts';
import { type RunContext, shellOptions } from '../gate/commands.ts';
import { withSandbox } from '../gate/sandbox.ts';

/** git gives each hook these, which the environment for the worktree's commands must not replace. */
const FROM_GIT = /^GIT_/;

export interface HookOptions {
  /** For git, before its subcommand. */
  flags: string[];
  env: Environment;
}

/** Calls `work` with the options that make git, in `dir`, run the repository's hooks in a sandbox. */
export async function withHooks<T>(context: RunContext, dir: string, work: (options: HookOptions) => Promise<T>) {
  const hooks = hooksFolder(context, dir);
  const env = (await shellOptions(context, dir)).env!;
  const isHook = (name: string) =>
    /^[a-z-]+$/.test(name) && attempt(() => accessSync(join(hooks, name), constants.X_OK) ?? true);
  const names = (attempt(() => namesIn(hooks)) ?? []).filter(isHook);
  if (names.length === 0) return work({ flags: ['-c', 'core.hooksPath=/dev/null'], env: {} });
  return withSandbox(context, dir, { env, shown: [hooks] }, (confinement) => {
    if (!confinement) return work({ flags: ['-c', `core.hooksPath=${hooks}`], env });
    const wrappers = join(confinement.box, 'hooks');
    // The worktree's folders are on the hooks' PATH only, so that none of its programs can stand in for git's helpers.
    const { PATH, ...others } = env;
    mkdirSync(wrappers);
    for (const name of names) {
      const command = joinWords([confinement.run, '/usr/bin/env', `PATH=${PATH}`, join(hooks, name)]);
      writeFileSync(join(wrappers, name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o700 });
    }
    const outside = Object.fromEntries(Object.entries(others).filter(([name]) => !FROM_GIT.test(name)));
    return work({ flags: ['-c', `core.hooksPath=${wrappers}`], env: outside });
  });
}

/** The main checkout's hooks count. A manager such as husky keeps them in an ignored folder, which a worktree may lack. */
function hooksFolder({ project: { root } }: RunContext, dir: string): string {
  const [main, own] = [root, dir].map((top) => resolve(top, git(top, ['rev-parse', '--git-path', 'hooks'])));
  return existsSync(main!) ? main! : own!;
}
