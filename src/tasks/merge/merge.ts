// Merges a task into its base branch, reverts it, and recovers from an interruption of either.
import { commitOf, git, isAncestor, tryGit } from '../../base/git.ts';
import { withLock } from '../../base/lock.ts';
import { checkoutOf, markedTask } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { summarize } from '../../protocol/text.ts';
import { requireCurrentApproval } from '../changed-terms.ts';
import { commitTree, committer } from '../commits/commit.ts';
import type { Progress } from '../gate/commands.ts';
import { requireStamp, staleness } from '../gate/gate.ts';
import { changedBetween } from '../gate/scope.ts';
import { publish } from '../pulls/publish.ts';
import { reload, type Task } from '../task.ts';
import { advance, NO_EVIDENCE, requireStage } from '../transitions.ts';
import { markFork, markMerged } from '../worktrees/base.ts';
import { ensureWorktree, NO_HOOKS } from '../worktrees/worktree.ts';
import { asMerged } from './deploy.ts';
import { mergeIntoWorktree } from './into-worktree.ts';
import { moveBase, obstacleToMove, undoPartialMove } from './move-base.ts';
import { withScratch } from './scratch.ts';
import { alreadyOnBase, commitAndGate, type MergeTrial, tryMerge } from './trial.ts';

type Intent = NonNullable<Task['record']['intent']>;

/** Throws unless the code in the worktree has passed both the gate and its review. Returns that commit. */
export function requireEvidence(task: Task): string {
  requireStage(task, 'close');
  requireCurrentApproval(task);
  const commit = requireStamp(task);
  const { verdict } = task.record;
  const stale = verdict?.kind === 'pass' ? staleness(task, verdict.commit) : 'it has no passing verdict';
  if (stale) throw new CrewError(`Task ${task.id} needs a review: ${stale}. Run: crew review ${task.id}`, 'failed');
  return commit;
}

/** Merges a task into its base branch, or opens its pull request. `check` runs when it is this task's turn, before anything is done. */
export function merge(found: Task, by: string, check: (task: Task) => void, progress?: Progress): Promise<Task> {
  return withMergeLock(found, by, progress, async (task, openTrial) => {
    if (task.record.merged) return task;
    const head = requireEvidence(task);
    check(task);
    if (task.terms.remote) return publish(task, head, openTrial, progress);
    const trial = await openTrial();
    const { dir, base } = trial;
    const earlier = earlierMerge(task, head, base);
    if (earlier) return finish(task, { kind: 'merge', commit: earlier }, by);
    if (isAncestor(dir, head, base)) throw alreadyOnBase(task, 'commits');
    return updateBase(trial, { kind: 'merge', commit: await tryMerge(trial, head) });
  });
}

/** Reverts a merge with a new commit, under the same lock and through the same gate. The base is never reset. */
export function undo(found: Task, by: string, progress?: Progress): Promise<Task> {
  return withMergeLock(found, by, progress, async (task, openTrial) => {
    if (found.record.merged && !task.record.merged) return task;
    requireStage(task, 'undo');
    if (task.record.pull)
      throw new CrewError(`Task ${task.id} was merged by pull request, so its revert needs one too.`);
    const { id, terms, record } = task;
    // Reopening the task would mix its change into the member's newer work on that branch.
    const reused = record.worker && checkoutOf(task.project, terms.branch);
    if (reused && markedTask(reused) !== id)
      throw new CrewError(
        `${terms.branch} holds other work now, in ${reused.dir}. Merge or prune that first.`,
        'failed',
      );
    const trial = await openTrial();
    const { dir, base } = trial;
    const env = committer(dir);
    const revert = tryGit(dir, [...NO_HOOKS, 'revert', '--no-commit', '--mainline', '1', record.merged!], { env });
    if (git(dir, ['status', '--porcelain']) === '') {
      const earlier = earlierRevert(task, base);
      if (earlier) return finish(task, { kind: 'undo', commit: earlier }, by);
      throw new CrewError(
        `Task ${id} cannot be undone. Nothing was changed. ${revert.error || `${terms.base} no longer has its change.`}`,
        'failed',
      );
    }
    if (!revert.ok)
      throw new CrewError(
        `Task ${id} cannot be undone, because later work builds on it. Nothing was changed. ${revert.error.split('\n')[0]}`,
        'failed',
      );
    const subject = git(dir, ['log', '-1', '--no-show-signature', '--format=%s', record.merged!]);
    const messages = [`Revert "${subject}"`, `revert: ${subject}`].map(
      (line) => `${line}\n\nThis reverts commit ${record.merged}.`,
    );
    const { made: commit, failure } = await commitAndGate(trial, messages);
    if (!commit) throw new CrewError(`Nothing was changed. Without task ${id}, ${terms.base} ${failure}`, 'failed');
    return updateBase(trial, { kind: 'undo', commit });
  });
}

/** Completes a merge or a revert if the base has its commit. Otherwise puts the base's checkout back as it was. */
export async function recoverMerge(task: Task, by: string, onPutBack?: (paths: string[]) => void): Promise<Task> {
  const { intent } = task.record;
  if (!intent) return task;
  const { root } = task.project;
  const isOnBase = commitOf(root, intent.commit) && isAncestor(root, intent.commit, `refs/heads/${task.terms.base}`);
  if (isOnBase) return finish(task, intent, by);
  const putBack = undoPartialMove(task, intent.commit);
  if (putBack.length > 0) onPutBack?.(putBack);
  return advance(task, 'land', by, { intent: undefined });
}

/** Runs one merge or revert at a time, each with a scratch worktree on the base. */
function withMergeLock(
  found: Task,
  by: string,
  progress: Progress | undefined,
  work: (task: Task, openTrial: () => Promise<MergeTrial>) => Promise<Task>,
): Promise<Task> {
  const inTurn = async () => {
    const task = await recoverMerge(reload(found), by);
    return withScratch(task, (open) => work(task, async () => ({ ...(await open()), task, by, progress })));
  };
  const onWait = () => progress?.('Waiting for another merge to finish.\n');
  return withLock(found.project.stateDir, 'landing', inTurn, onWait);
}

async function updateBase({ task: found, base, by }: MergeTrial, intent: Intent): Promise<Task> {
  const waiting = (state: string, cause: string) =>
    new CrewError(
      `Task ${found.id} is waiting, and ${state}. Try again once this is out of the way: ${cause}`,
      'failed',
    );
  const obstacle = obstacleToMove(found, base, intent.commit);
  if (obstacle) throw waiting('nothing was changed', obstacle);
  const task = advance(found, 'land', by, { intent });
  const complaint = moveBase(task, base, intent.commit);
  let state = 'nothing was changed';
  const settled = await recoverMerge(task, by, (paths) => {
    state = `${task.terms.base} has not moved. git stopped halfway through its checkout, so ${summarize(paths)} had to be put back`;
  });
  if (Boolean(settled.record.merged) === (intent.kind === 'merge')) return settled;
  throw waiting(state, complaint ?? `${task.terms.base} moved meanwhile.`);
}

async function finish(task: Task, { kind, commit }: Intent, by: string): Promise<Task> {
  const { id, terms } = task;
  if (kind === 'merge') {
    markMerged(task, task.record.stamp!.commit);
    return advance(task, 'close', by, asMerged(task, commit));
  }
  // The branch goes on from the revert with the change applied again.
  const { dir } = await ensureWorktree(task);
  markFork(dir, terms.branch, commit);
  if (!isAncestor(dir, commit, 'HEAD') || isAncestor(dir, 'HEAD', `refs/heads/${terms.base}`)) {
    const again = await commitTree(dir, `${commit}^^{tree}`, [commit], `Apply task ${id} again: ${terms.title}`);
    const obstacle = await mergeIntoWorktree(task, again);
    if (obstacle)
      throw new CrewError(
        `Task ${id} is reverted on ${terms.base}, but ${dir} cannot take its change back: ${obstacle}\nMend that, then run: crew undo ${id}`,
        'failed',
      );
  }
  return advance(task, 'undo', by, {
    ...NO_EVIDENCE,
    intent: undefined,
    merged: undefined,
    deploy: undefined,
    rounds: 0,
    extraRounds: 0,
  });
}

/** The commit that has merged `head` into the base already, unless all of it was reverted since. */
function earlierMerge(task: Task, head: string, base: string): string | undefined {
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
function earlierRevert({ project, record }: Task, base: string): string | undefined {
  const search = ['--max-count=1', '--no-merges', `--grep=This reverts commit ${record.merged}`];
  return git(project.root, ['rev-list', ...search, `${record.merged}..${base}`]) || undefined;
}
