import { commitOf, tryGit } from '../../base/git.ts';
import type { Config } from '../../project/config/shape.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Terms } from '../../protocol/tasks.ts';

export const NETWORK = { timeout: 120_000 };

/** The branch that work starts from and is merged into. With a remote, the remote's branch counts. */
export type Base = Pick<Terms, 'base' | 'remote'>;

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
