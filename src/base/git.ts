// git calls that block until git ends. The server uses `git-async.ts`, and the build fails if it reaches these.

import { CrewError, codeOf } from '../protocol/errors.ts';
import { type GitOptions, gitFailure, guarded, spawnOptions } from './git-async.ts';
import { runProgram } from './run-program.ts';

export function spawnGit(cwd: string, args: string[], options?: GitOptions) {
  return runProgram('git', guarded(args, options), spawnOptions(cwd, options));
}

export function tryGit(cwd: string, args: string[], options?: GitOptions): { ok: boolean; out: string; error: string } {
  const { ok, stdout, stderr, error } = spawnGit(cwd, args, options);
  if (codeOf(error) === 'ETIMEDOUT') return { ok: false, out: '', error: `no answer in ${options!.timeout! / 1000} s` };
  if (error)
    throw new CrewError(
      `Cannot run git in ${cwd}: ${error.message}. Check that git is on PATH and that the folder exists.`,
      'unreachable',
    );
  return { ok, out: stdout.replace(/\n$/, ''), error: (stderr || stdout).trim() };
}

/** What git prints. A failure throws, so that it is never mistaken for "no changes". */
export function git(cwd: string, args: string[], options?: GitOptions): string {
  const { ok, out, error } = tryGit(cwd, args, options);
  if (!ok) throw gitFailure(cwd, args, error);
  return out;
}

/** The paths that a git command with `-z` prints. */
export function gitPaths(cwd: string, args: string[], options?: GitOptions): string[] {
  return git(cwd, args, options).split('\0').filter(Boolean);
}

/** The files that differ between two commits, each with git's letter for the change. */
export function treeChanges(cwd: string, args: string[], options?: GitOptions) {
  const fields = gitPaths(cwd, ['diff-tree', '-r', '-z', '--name-status', ...args], options);
  const changes: { status: string; path: string; movedTo?: string }[] = [];
  for (let at = 0; at < fields.length; ) {
    const status = fields[at++]!;
    changes.push({ status, path: fields[at++]!, movedTo: status[0] === 'R' ? fields[at++] : undefined });
  }
  return changes;
}

/** A checkout's uncommitted files, each with git's two letters for its state. */
export function checkoutStatus(dir: string, ...flags: string[]): Map<string, string> {
  const entries = gitPaths(dir, ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules', ...flags]);
  return new Map(entries.map((entry) => [entry.slice(3), entry.slice(0, 2)]));
}

/**
 * Does what `git add --all` does, which would also run git inside any other repository there; see `guarded`.
 * Returns whether every file was staged. The files of another repository are not.
 */
export function stageAll(dir: string, options?: GitOptions): boolean {
  const changed = (kinds: string) => git(dir, ['diff-files', '-z', '--name-only', `--diff-filter=${kinds}`], options);
  const update = (input: string, ...flags: string[]) =>
    !input || tryGit(dir, ['update-index', '-z', ...flags, '--stdin'], { ...options, input }).ok;
  const isRemoved = update(changed('D'), '--force-remove');
  const added = git(dir, ['ls-files', '-z', '--others', '--exclude-standard'], options);
  return update(changed('d') + added, '--add', '--remove', '--replace') && isRemoved && !added.includes('/\0');
}

export function commitOf(cwd: string, revision: string): string | undefined {
  return tryGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]).out || undefined;
}

export function isAncestor(cwd: string, commit: string, of: string): boolean {
  return git(cwd, ['rev-list', '--max-count=1', commit, `^${of}`, '--']) === '';
}

export function branchesOf(root: string): Set<string> {
  return new Set(git(root, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']).split('\n'));
}
