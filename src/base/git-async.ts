// git for code that must not wait, such as the server's. `git.ts` has the calls that block, for commands and jobs.

import { CrewError } from '../protocol/errors.ts';
import type { Environment } from '../protocol/wire.ts';
import { outputOf, runProgram } from './run-program.ts';

/** Variables that git sets for its hooks and that are wrong in another checkout, or that change what arguments mean. */
const MISLEADING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|DIFF_OPTS|\w+_PATHSPECS)$/;
/** A clone can hold a folder that is itself a bare repository, whose configuration would name programs for git to run. */
const NO_EMBEDDED = ['-c', 'safe.bareRepository=explicit'];
const LOOKS_FOR_EDITS = /^(status|diff|diff-files|diff-index)$/;

/** The environment for a call that runs the repository's hooks. Their pathspecs must not be made literal. */
export const FOR_HOOKS = { CREW_AGENT: 'crew', GIT_LITERAL_PATHSPECS: undefined };

export interface GitOptions {
  input?: string;
  env?: Record<string, string | undefined>;
  /** Runs git in a process group of its own, so that it finishes even if crew is interrupted. */
  detached?: boolean;
  /** In milliseconds, for calls over the network, which may never answer. */
  timeout?: number;
  maxBuffer?: number;
}

/** Runs git and returns what it prints. A failure is an error. */
export function gitAsync(cwd: string, args: string[], options?: Pick<GitOptions, 'env'>): Promise<string> {
  return outputOf('git', guarded(args, options), spawnOptions(cwd, options)).catch((error) => {
    throw gitFailure(cwd, args, error.message);
  });
}

/** Reads one ref or setting, which takes a few milliseconds in any repository. Undefined when git fails. */
export function lookUpInGit(cwd: string, args: string[]): string | undefined {
  const { ok, stdout } = runProgram('git', guarded(args), spawnOptions(cwd));
  return ok ? stdout.trimEnd() : undefined;
}

/**
 * A worktree can bring hooks of its own, which even `git status` would run. So only a call with `FOR_HOOKS` runs any.
 * It can also hold another repository, whose settings name programs that git would run while it looks for edits there.
 */
export function guarded([first = '', ...rest]: string[], options?: GitOptions): string[] {
  const keepsHooks = options?.env?.CREW_AGENT || first === 'config' || first === 'rev-parse';
  const noHooks = keepsHooks ? [] : ['-c', 'core.hooksPath=/dev/null'];
  return [
    ...NO_EMBEDDED,
    ...noHooks,
    first,
    ...(LOOKS_FOR_EDITS.test(first) ? ['--ignore-submodules=dirty'] : []),
    ...rest,
  ];
}

export function withoutGitContext(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !MISLEADING.test(name)));
}

export function spawnOptions(cwd: string, { env, ...options }: GitOptions = {}) {
  return {
    ...options,
    cwd,
    env: { ...withoutGitContext(process.env), GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', ...env },
  };
}

export function gitFailure(cwd: string, args: string[], error: string): CrewError {
  const subcommand = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  return new CrewError(`git ${subcommand} failed in ${cwd}: ${error}`, 'unreachable');
}
