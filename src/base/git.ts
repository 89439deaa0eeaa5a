import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Project } from '../project/project.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import type { Environment } from '../protocol/wire.ts';
import { namesIn, readBounded, readText } from './files.ts';

/** Set by git for its hooks and wrong for any other checkout, or changing what our arguments mean. */
const MISLEADING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|DIFF_OPTS|\w+_PATHSPECS)$/;
/** A clone can hold a folder that is itself a bare repository, whose configuration would name programs for git to run. */
const NO_EMBEDDED = ['-c', 'safe.bareRepository=explicit'];

/** For a call that runs the repository's hooks, whose own patterns must keep their meaning. */
export const FOR_HOOKS = { CREW_AGENT: 'crew', GIT_LITERAL_PATHSPECS: undefined };

export interface GitOptions {
  input?: string;
  env?: Record<string, string | undefined>;
  /** In a process group of its own, so that it finishes even if ours is interrupted. */
  detached?: boolean;
  /** For the network, which may never answer. */
  timeout?: number;
  maxBuffer?: number;
}

/** Runs git without a shell. Not through execa, whose loading would double the time of the quick task commands. */
export function spawnGit(cwd: string, args: string[], options?: GitOptions) {
  // Loaded late, since the scope hook starts no process.
  return process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', [...NO_EMBEDDED, ...args], spawnOptions(cwd, options));
}

/** Like `git`, while other work goes on. */
export function gitMeanwhile(cwd: string, args: string[], options?: Pick<GitOptions, 'env'>): Promise<string> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  return new Promise((resolve, reject) => {
    execFile('git', [...NO_EMBEDDED, ...args], spawnOptions(cwd, options), (error, out, complaint) =>
      error ? reject(failure(cwd, args, complaint.trim() || error.message)) : resolve(out),
    );
  });
}

export function tryGit(cwd: string, args: string[], options?: GitOptions): { ok: boolean; out: string; error: string } {
  const { status, stdout, stderr, error } = spawnGit(cwd, args, options);
  if (codeOf(error) === 'ETIMEDOUT') return { ok: false, out: '', error: `no answer in ${options!.timeout! / 1000} s` };
  if (error)
    throw new CrewError(
      `Cannot run git in ${cwd}: ${error.message}. Check that git is on PATH and that the folder exists.`,
      'unreachable',
    );
  const out = stdout.toString();
  return { ok: status === 0, out: out.replace(/\n$/, ''), error: (stderr.toString() || out).trim() };
}

/** A failure is an error, never "no changes". */
export function git(cwd: string, args: string[], options?: GitOptions): string {
  const { ok, out, error } = tryGit(cwd, args, options);
  if (!ok) throw failure(cwd, args, error);
  return out;
}

/** For a command with `-z`. */
export function gitPaths(cwd: string, args: string[], options?: GitOptions): string[] {
  return git(cwd, args, options).split('\0').filter(Boolean);
}

export function commitOf(cwd: string, revision: string): string | undefined {
  return tryGit(cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]).out || undefined;
}

export function isAncestor(cwd: string, commit: string, of: string): boolean {
  return git(cwd, ['rev-list', '--max-count=1', commit, `^${of}`, '--']) === '';
}

export interface Checkout {
  dir: string;
  gitDir: string;
}

/** The checkout that has a branch, read from git's files. */
export function checkoutOf(project: Project, branch: string): Checkout | undefined {
  return checkoutsOf(project).find(({ gitDir }) => branchIn(gitDir) === branch);
}

export function checkoutsOf({ root, stateDir }: Project): Checkout[] {
  const commonDir = dirname(stateDir);
  const all = linkedCheckouts(commonDir);
  // A bare repository has no main checkout.
  if (!all.some(({ dir }) => dir === root)) all.unshift({ dir: root, gitDir: commonDir });
  const isThere = ({ dir, gitDir }: Checkout) => existsSync(join(dir, '.git')) && existsSync(join(gitDir, 'HEAD'));
  return all.filter((checkout) => isThere(checkout) && !belongsElsewhere(checkout));
}

/** The names of all branches, read from git's files, because starting git would add a fifth to the board's time. */
export function branchesOf({ root, stateDir }: Project): Set<string> {
  const commonDir = dirname(stateDir);
  if (existsSync(join(commonDir, 'reftable')))
    return new Set(git(root, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']).split('\n'));
  const packed = readBounded(join(commonDir, 'packed-refs'), Number.POSITIVE_INFINITY)?.toString() ?? '';
  const heads = join(commonDir, 'refs', 'heads');
  const loose = readdirSync(heads, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/^\.|\.lock$/.test(entry.name))
    .map(({ parentPath, name }) => `${parentPath}/${name}`.slice(heads.length + 1));
  return new Set([...loose, ...(packed.match(/(?<= refs\/heads\/).+/g) ?? [])]);
}

/** Undefined on a detached HEAD. */
export function branchIn(gitDir: string): string | undefined {
  const branch = /^ref: refs\/heads\/(.+)/.exec(readText(join(gitDir, 'HEAD')) ?? '')?.[1];
  // With the reftable format, that file is only a placeholder.
  return branch === '.invalid'
    ? tryGit(gitDir, ['--git-dir=.', 'symbolic-ref', '--short', 'HEAD']).out || undefined
    : branch;
}

export function withoutGitContext(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !MISLEADING.test(name)));
}

function spawnOptions(cwd: string, { env, maxBuffer = 1 << 30, ...options }: GitOptions = {}) {
  return {
    ...options,
    cwd,
    maxBuffer,
    env: { ...withoutGitContext(process.env), GIT_OPTIONAL_LOCKS: '0', GIT_LITERAL_PATHSPECS: '1', ...env },
  };
}

function failure(cwd: string, args: string[], error: string): CrewError {
  return new CrewError(
    `git ${args.find((arg) => /^[a-z][a-z-]*$/.test(arg))} failed in ${cwd}: ${error}`,
    'unreachable',
  );
}

/** The worktrees that a repository lists, whether or not they are still there. */
export function linkedCheckouts(commonDir: string): Checkout[] {
  const linked = join(commonDir, 'worktrees');
  return namesIn(linked).flatMap((name) => {
    // Another process may be adding or removing it at this moment.
    const gitDir = join(linked, name);
    const pointer = readText(join(gitDir, 'gitdir'))?.trim();
    return pointer ? { dir: dirname(resolve(gitDir, pointer)), gitDir } : [];
  });
}

/** A copy of a project still lists the original's worktrees. */
function belongsElsewhere({ dir, gitDir }: Checkout): boolean {
  const target = gitDirNamedIn(join(dir, '.git')) ?? gitDir;
  return target !== gitDir && existsSync(target) && realpathSync(target) !== realpathSync(gitDir);
}

/** Where a worktree's `.git` file leads. */
export function gitDirNamedIn(link: string): string | undefined {
  if (!statSync(link, { throwIfNoEntry: false })?.isFile()) return undefined;
  const target = /^gitdir: (.+)/.exec(readText(link) ?? '')?.[1];
  return target && resolve(dirname(link), target);
}
