import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkoutOf, checkoutsOf, commitOf, git, gitPaths, isAncestor, tryGit } from '../git.ts';
import { hasRoom } from './room.ts';
import { changedBetween, worktreeOf } from './scope.ts';
import type { Task } from './task.ts';
import { committer, NO_HOOKS } from './worktree.ts';

/** No setting of the person's may turn a merge into a squash or a stash, or let it overwrite a file. */
function mergeArgs(branch: string): string[] {
  const flags = ['--quiet', '--no-edit', '--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
  return ['-c', `branch.${branch}.mergeOptions=`, 'merge', ...flags];
}

/** Moves the base branch, and its checkout, forward from one commit to another. Returns what kept it from that. */
export function moveBase({ project, terms }: Task, from: string, to: string): string | undefined {
  const ref = `refs/heads/${terms.base}`;
  if (commitOf(project.root, ref) !== from) return `${terms.base} moved meanwhile.`;
  // A rebase detaches HEAD, and sets the branch when it ends or is aborted.
  const rebasing = checkoutsOf(project).find(({ gitDir }) =>
    ['rebase-merge', 'rebase-apply']
      .map((folder) => join(gitDir, folder, 'head-name'))
      .some((path) => existsSync(path) && readFileSync(path, 'utf8').trim() === ref),
  );
  if (rebasing) return `${terms.base} is being rebased in ${rebasing.dir}.`;
  const checkout = checkoutOf(project, terms.base);
  if (checkout && !hasRoom(checkout, from, to)) return `the disk is too full to update ${checkout.dir}.`;
  // Stopping git halfway would leave some of the person's files updated and the rest not.
  const options = { env: { CREW_AGENT: 'crew' }, detached: true };
  const { ok, error } = checkout
    ? tryGit(checkout.dir, [...mergeArgs(terms.base), '--ff-only', to], options)
    : tryGit(project.root, ['update-ref', ref, to, from], options);
  return ok ? undefined : error;
}

/** Merges a commit into the task's worktree, leaving conflicts to its worker. Returns why it could not even begin. */
export function mergeIntoWorktree(task: Task, commit: string): string | undefined {
  const { id, terms } = task;
  const dir = worktreeOf(task);
  const env = committer(dir);
  // Uncommitted notes in the task file would stop the merge. On the branch they are safe, and still never land.
  const notes = gitPaths(dir, [
    'ls-files',
    '-z',
    '--modified',
    '--others',
    '--exclude-standard',
    '--',
    ...terms.bookkeeping,
  ]);
  if (notes.length > 0 && tryGit(dir, ['add', '--', ...notes]).ok)
    tryGit(dir, [...NO_HOOKS, 'commit', '--quiet', '--message', `Keep the notes on task ${id}`, '--', ...notes], {
      env,
    });
  const { ok, error } = tryGit(dir, [...NO_HOOKS, ...mergeArgs(terms.branch), '--ff', commit], { env });
  return ok || commitOf(dir, 'MERGE_HEAD') ? undefined : error;
}

/** The commit that has merged `head` into the base already, unless all of it was reverted since. */
export function earlierMerge(task: Task, head: string, base: string): string | undefined {
  const { root } = task.project;
  if (!isAncestor(root, head, base)) return undefined;
  const [commit, before] =
    git(root, ['rev-list', '--first-parent', '--merges', '--parents', `${head}..${base}`])
      .split('\n')
      .map((line) => line.split(' '))
      .find((hashes) => hashes.length === 3 && hashes[2] === head) ?? [];
  if (!commit || !before) return undefined;
  const remaining = new Set(changedBetween(task, root, before, base));
  return changedBetween(task, root, before, commit).some((path) => remaining.has(path)) ? commit : undefined;
}

/** The commit on the base that has reverted the task's merge already. */
export function earlierRevert({ project, record }: Task, base: string): string | undefined {
  const search = ['--max-count=1', '--no-merges', `--grep=This reverts commit ${record.merged}`];
  return git(project.root, ['rev-list', ...search, `${record.merged}..${base}`]) || undefined;
}

/** During a merge, the lines that look like conflict markers and came from neither side. */
export function conflictMarkers({ terms }: Task, dir: string): string[] {
  const [ours, theirs] = ['HEAD', 'MERGE_HEAD'].map((side) =>
    tryGit(dir, ['diff', '--no-color', '--check', side, '--'])
      .out.split('\n')
      .filter((line) => line.endsWith(': leftover conflict marker')),
  );
  return ours!.filter(
    (line) => theirs!.includes(line) && !terms.bookkeeping.some((path) => line.startsWith(`${path}:`)),
  );
}
