// Every commit that crew makes for a branch uses the person's identity and signature, and runs the repository's hooks.

import { existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { join as joinWords } from 'shlex';
import { git, spawnGit, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { maskSecrets } from '../../base/secrets.ts';
import { runShell, type ShellOptions, type ShellResult } from '../../base/shell.ts';
import { CrewError } from '../../protocol/errors.ts';
import { cutBefore } from '../../protocol/text.ts';
import { type RunContext, shellOptions } from '../gate/commands.ts';
import { CREW_IDENTITY } from '../worktrees/base.ts';
import { type HookOptions, withHooks } from './confined-hooks.ts';

/** Long enough to touch a key, or to type a passphrase into a window. */
const SIGNING_SECONDS = 30;
/** git exits with this when a hook refuses, and with 128 for a fault of its own. */
const REFUSED = 1;

/** The environment for a commit: the person's identity, if they have one. */
export function committer(dir: string): Record<string, string> {
  return tryGit(dir, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_COMMITTER_IDENT']).ok ? {} : CREW_IDENTITY;
}

/**
 * Commits what is staged, or these paths, with the first of the messages that the hooks take. Returns what a hook
 * printed if it refused. Any other failure is thrown, since no worker could mend it.
 */
export async function commit(
  context: RunContext,
  dir: string,
  messages: string[],
  paths: string[] = [],
): Promise<string | undefined> {
  // The commit gets a long time limit for its hooks. So a signer that waits for input is detected first, with a short
  // one.
  if (isSigning(dir) && !isAttended()) await commitTree(dir, 'HEAD^{tree}', [], 'Try the signature');
  return withHooks(context, dir, (hooks) => commitWithHooks(context, dir, messages, paths, hooks));
}

async function commitWithHooks(
  context: RunContext,
  dir: string,
  messages: string[],
  paths: string[],
  hooks: HookOptions,
) {
  const messageFile = resolve(dir, git(dir, ['rev-parse', '--git-path', 'COMMIT_EDITMSG']));
  const only = paths.map((path) => `:(literal)${path}`);
  let refusal: string | undefined;
  for (const message of new Set(messages)) {
    rmSync(messageFile, { force: true });
    const args = [...hooks.flags, 'commit', '--quiet', '--allow-empty', '--message', message, '--', ...only];
    const timeoutSeconds = context.config.commandTimeoutSeconds;
    const { secrets = [] } = await shellOptions(context, dir);
    const { ok, exitCode, report } = await runGit(dir, args, { env: hooks.env, secrets, timeoutSeconds });
    if (ok) return undefined;
    if (exitCode !== REFUSED) throw new CrewError(`Cannot commit in ${dir}. ${report}`, 'failed');
    // git writes the message only once the pre-commit hook has passed.
    if (!existsSync(messageFile)) return report;
    refusal ??= `${report}\nThe message was "${message}". To propose another, call done with a message.`;
  }
  return refusal;
}

/** Commits a tree that is in no checkout. No hook runs, since a hook would have no files to check. */
export async function commitTree(dir: string, tree: string, parents: string[], message: string): Promise<string> {
  const args = ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), '-m', message, tree];
  if (!isSigning(dir)) return git(dir, args, { env: committer(dir) });
  const { report } = await runGit(dir, [...args, '--gpg-sign'], { timeoutSeconds: SIGNING_SECONDS });
  const made = /^[\da-f]{40,64}$/m.exec(report)?.[0];
  if (made) return made;
  throw new CrewError(
    `Your commits are signed, and git could not sign this one. Unlock your key, such as with ssh-add, and try again. ${report}`,
    'failed',
  );
}

/** `git commit` reads this setting, but `git commit-tree` does not. */
function isSigning(dir: string): boolean {
  return tryGit(dir, ['config', '--type=bool', 'commit.gpgSign']).out === 'true';
}

/** On a terminal, a signer or a hook can ask the person. */
function isAttended(): boolean {
  return process.getBuiltinModule('node:tty').isatty(0);
}

async function runGit(dir: string, args: string[], options: Omit<ShellOptions, 'cwd'>): Promise<ShellResult> {
  const { secrets = [], timeoutSeconds } = options;
  const env = { ...options.env, ...committer(dir), ...FOR_HOOKS, GIT_OPTIONAL_LOCKS: undefined };
  if (!isAttended())
    return runShell(joinWords(['git', ...args]), { cwd: dir, env, secrets, timeoutSeconds, label: 'git commit' });
  const { status, stdout, stderr } = spawnGit(dir, args, { env });
  const output = maskSecrets(`${stdout}${stderr}`.trim(), secrets);
  return { ok: status === 0, exitCode: status, report: cutBefore(output, output.length - 16_000) };
}
