// The base branch of a task's branch, and the commit at which the task's own work begins.
import { commitOf, git, tryGit } from '../../base/git.ts';
import type { Config } from '../../project/config/shape.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Terms } from '../../protocol/tasks.ts';
import type { Task } from '../task.ts';

export const NETWORK = { timeout: 120_000 };

/** The branch that work starts from and is merged into. With a remote, the remote's branch counts. */
export type Base = Pick<Terms, 'base' | 'remote'>;

/** A branch, and the base that it will be merged into. */
export type Branched = { terms: Base & { branch: string } };

/** The author and committer where the person has no git identity, or where theirs must not matter. */
export const CREW_IDENTITY = {
  GIT_AUTHOR_NAME: 'crew',
  GIT_AUTHOR_EMAIL: 'crew@localhost',
  GIT_COMMITTER_NAME: 'crew',
  GIT_COMMITTER_EMAIL: 'crew@localhost',
};

export function baseOf({ baseBranch: base, landing, remote }: Config): Base {
  return landing === 'pull-request' ? { base, remote } : { base };
}

/** The refs that may hold the base branch, the preferred one first. */
export function baseRefs({ base, remote }: Base): string[] {
  const refs = [`refs/heads/${base}`, `refs/remotes/${remote ?? 'origin'}/${base}`];
  return remote ? refs.reverse() : refs;
}

export function tipOf(root: string, base: Base): string | undefined {
  const [first, second] = baseRefs(base);
  return commitOf(root, first!) ?? commitOf(root, second!);
}

/** Fetches one branch, and returns its tip. */
export function fetchBranch(root: string, remote: string, branch: string): string {
  const ref = `refs/remotes/${remote}/${branch}`;
  const args = ['fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--', remote, `+refs/heads/${branch}:${ref}`];
  const { ok, error } = tryGit(root, args, NETWORK);
  if (!ok) throw new CrewError(`Cannot fetch ${branch} from ${remote}. Nothing was changed. ${error}`, 'unreachable');
  return commitOf(root, ref)!;
}

/** Names the last commit that is not the branch's own work. The base alone cannot tell, since it may be rewound or rewritten. */
export const forkRef = (branch: string): string => `refs/crew/forks/${branch}`;

export function markFork(dir: string, branch: string, commit: string): void {
  git(dir, ['update-ref', forkRef(branch), commit]);
}

/** Where a branch's own work begins. */
export function forkPoint(subject: Branched, dir: string, head = 'HEAD'): string {
  return historyOf(subject, dir, head).from;
}

/** The branch's own work: the difference between `from` and `tip`, and how many commits that is. */
export function historyOf(
  { terms }: Branched,
  dir: string,
  head = 'HEAD',
): { from: string; tip: string; commits: number } {
  for (const ref of baseRefs(terms)) {
    // A glob is no error when the branch has no such ref.
    const fork = `--glob=${forkRef(terms.branch).replace(/.$/u, (last) => (/\w/.test(last) ? `[${last}]` : '?'))}`;
    const { ok, out } = tryGit(dir, ['rev-list', '--boundary', head, '--not', ref, fork, '--']);
    const lines = out.split('\n').filter(Boolean);
    const edges = lines.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
    const from = ok && (lines.length === 0 ? git(dir, ['rev-parse', head]) : joinEdges(dir, edges));
    if (from) return { from, tip: lines[0] ?? from, commits: lines.length - edges.length };
  }
  throw new CrewError(
    `The base branch ${terms.base} does not exist, or shares no history with the task. Mend baseBranch.`,
  );
}

/**
 * A branch that has merged the base meets it at several commits. After a rewrite of the base, none of those may contain
 * all the others, so they are merged.
 */
function joinEdges(dir: string, edges: string[]): string | undefined {
  if (edges.length < 2) return edges[0];
  const [newest, ...others] = git(dir, ['merge-base', '--independent', ...edges]).split('\n');
  return others.reduce((joined, edge) => {
    const merge = tryGit(dir, ['merge-tree', '--write-tree', joined, edge]);
    return merge.ok ? scratchCommit(dir, merge.out, [joined, edge]) : joined;
  }, newest!);
}

/** A commit that only tells git what to compare, and is on no branch. The same arguments always give the same one. */
export function scratchCommit(dir: string, tree: string, parents: string[]): string {
  const date = '@1000000000 +0000';
  const env = { ...CREW_IDENTITY, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  return git(dir, ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), '-m', 'To compare', tree], { env });
}

/** Keeps a commit from git's garbage collection once the branches are gone. */
export function keepCommit({ id, project }: Task, kind: 'pushed' | 'landed', commit: string): void {
  git(project.root, ['update-ref', `refs/crew/${kind}/${id}`, commit]);
}

/**
 * Records that the base has the branch's work up to this commit, although with another hash. Later work on the branch
 * begins there.
 */
export function markMerged(task: Task, commit: string): void {
  keepCommit(task, 'landed', commit);
  markFork(task.project.root, task.terms.branch, commit);
}
