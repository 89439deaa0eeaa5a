import { rmSync } from 'node:fs';
import { CrewError } from '../../protocol/errors.ts';
import { findExecutable } from '../executables.ts';
import { branchIn, checkoutOf, checkoutsOf, commitOf, git, gitPaths, isAncestor, tryGit } from '../git.ts';
import { inTurn } from '../lock.ts';
import { type Progress, requireStamp, runCommands, staleness, summarize } from './gate.ts';
import { earlierMerge, earlierRevert, mergeIntoWorktree, moveBase } from './merging.ts';
import { changedBetween, isInScope } from './scope.ts';
import { NO_EVIDENCE, requireCurrentApproval, sendBack } from './steps.ts';
import { findTask, type Task } from './task.ts';
import { advance, requireStage } from './transitions.ts';
import {
  committer,
  copyIncluded,
  cutWorktree,
  NO_HOOKS,
  scratchPath,
  withWorktrees,
  worktreePath,
} from './worktree.ts';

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

/** Merges a task into its base branch. `check` runs when it is this task's turn, before anything is done. */
export function close(found: Task, by: string, check: (task: Task) => void, progress?: Progress): Promise<Task> {
  return inQueue(found, by, progress, async (task, openScratch) => {
    if (task.record.merged) return task;
    const head = requireEvidence(task);
    check(task);
    const { id, terms } = task;
    const { dir, base } = await openScratch();
    const earlier = earlierMerge(task, head, base);
    if (earlier) return finish(task, { kind: 'merge', commit: earlier }, by);
    if (isAncestor(dir, head, base))
      throw new CrewError(
        `${terms.base} has the commits of task ${id} already. To end it, run: crew drop ${id}`,
        'failed',
      );
    const env = committer(dir);
    const merge = tryGit(
      dir,
      [...NO_HOOKS, '-c', 'rerere.enabled=false', 'merge', '--no-ff', '--no-commit', '--no-verify-signatures', head],
      { env },
    );
    if (!commitOf(dir, 'MERGE_HEAD')) throw new CrewError(`Task ${id} cannot be merged: ${merge.error}`, 'failed');
    restoreBookkeeping(task, dir, base);
    const conflicts = gitPaths(dir, ['diff', '--name-only', '-z', '--diff-filter=U']);
    if (conflicts.length > 0)
      throw handBack(task, base, `It conflicts with ${terms.base} in ${summarize(conflicts)}.`, by);
    git(dir, [...NO_HOOKS, 'commit', '--quiet', '--message', `Merge task ${id}: ${terms.title}`], { env });
    const commit = commitOf(dir, 'HEAD')!;

    // A rename on the base can carry an edit to a file that was never approved.
    const strays = changedBetween(task, dir, base, commit).filter((path) => !isInScope(task, path));
    if (strays.length > 0)
      throw handBack(task, base, `Merged with ${terms.base}, it changes ${summarize(strays)}, outside its files.`, by);
    // Even on an unmoved base: the gate may have passed thanks to an ignored file, which does not land.
    const failure = await failureIn(task, dir, progress);
    if (failure)
      throw handBack(task, base, `Merged with ${terms.base} in a clean checkout, it fails the gate:\n${failure}`, by);
    return land(task, { kind: 'merge', commit }, base, by);
  });
}

/** Reverts a merge through the same queue and the same gate. Never a reset. */
export function undo(found: Task, by: string, progress?: Progress): Promise<Task> {
  return inQueue(found, by, progress, async (task, openScratch) => {
    if (found.record.merged && !task.record.merged) return task;
    requireStage(task, 'undo');
    const { id, terms, record } = task;
    const { dir, base } = await openScratch();
    const env = committer(dir);
    const revert = tryGit(dir, [...NO_HOOKS, 'revert', '--no-edit', '--mainline', '1', record.merged!], { env });
    if (!revert.ok && git(dir, ['status', '--porcelain']) === '') {
      const earlier = earlierRevert(task, base);
      if (earlier) return finish(task, { kind: 'undo', commit: earlier }, by);
      throw new CrewError(`Task ${id} cannot be undone. Nothing was changed. ${revert.error}`, 'failed');
    }
    if (!revert.ok)
      throw new CrewError(
        `Task ${id} cannot be undone, because later work builds on it. Nothing was changed. ${revert.error.split('\n')[0]}`,
        'failed',
      );
    const commit = commitOf(dir, 'HEAD')!;
    const failure = await failureIn(task, dir, progress);
    if (failure)
      throw new CrewError(
        `Without task ${id}, ${terms.base} fails the gate. Nothing was changed.\n${failure}`,
        'failed',
      );
    return land(task, { kind: 'undo', commit }, base, by);
  });
}

/** Runs the approved deploy command where the base branch is, or queues it. */
export async function deploy(tasks: Task[], by: string, progress?: Progress): Promise<Task[]> {
  const last = tasks.findLast(({ terms }) => terms.deploy);
  if (!last) return tasks;
  const { project, config, terms } = last;
  const dir = checkoutOf(project, terms.base)?.dir;
  const missing = (config.deploy?.requires ?? []).filter((name) => !findExecutable(name, process.env, project.root));
  const isEdited =
    dir &&
    gitPaths(dir, ['diff', '--name-only', '-z', 'HEAD']).some(
      (path) => !path.startsWith(`${config.tasksDir}/`) && path !== config.log,
    );
  const obstacle = !dir
    ? `${terms.base} is not checked out`
    : missing.length > 0
      ? `${missing.join(', ')} is not installed`
      : isEdited && `${dir} has uncommitted edits`;
  const { ok, output } =
    obstacle || !dir
      ? { ok: false, output: String(obstacle) }
      : await runCommands(last, [terms.deploy!], dir, progress);
  return tasks.map((task) =>
    advance(findTask(task, task.id), 'deploy', by, {
      deploy: { state: ok ? 'done' : 'queued', note: output.split('\n').at(-1)! },
    }),
  );
}

/** After a crash while landing: the base either has the commit or it does not. */
export async function recoverLanding(task: Task, by: string): Promise<Task> {
  const { intent } = task.record;
  if (!intent) return task;
  const hasLanded =
    commitOf(task.project.root, intent.commit) &&
    isAncestor(task.project.root, intent.commit, `refs/heads/${task.terms.base}`);
  return hasLanded ? finish(task, intent, by) : advance(task, 'land', by, { intent: undefined });
}

/** One landing at a time, each in a scratch worktree on the base. */
function inQueue(
  found: Task,
  by: string,
  progress: Progress | undefined,
  work: (task: Task, openScratch: () => Promise<{ dir: string; base: string }>) => Promise<Task>,
): Promise<Task> {
  const { project, terms } = found;
  const dir = scratchPath(found);
  const clear = () => {
    // Only ever what we made: a detached checkout under this name.
    if (!checkoutsOf(project).some((checkout) => checkout.dir === dir && !branchIn(checkout.gitDir))) return;
    if (!tryGit(project.root, ['worktree', 'remove', '--force', '--force', dir]).ok)
      rmSync(dir, { recursive: true, force: true });
  };
  const openScratch = async () => {
    const base = commitOf(project.root, `refs/heads/${terms.base}`);
    if (!base) throw new CrewError(`The base branch ${terms.base} does not exist here.`);
    const add = [...NO_HOOKS, 'worktree', 'add', '--force', '--force', '--quiet', '--detach', dir, base];
    await withWorktrees(project, () => git(project.root, add));
    return { dir, base };
  };
  const landOne = async () => {
    await withWorktrees(project, clear);
    return work(await recoverLanding(findTask(found, found.id), by), openScratch).finally(() =>
      withWorktrees(project, clear),
    );
  };
  return inTurn(project.stateDir, 'landing', landOne, () => progress?.('Waiting for another merge to finish.\n'));
}

function restoreBookkeeping({ terms }: Task, dir: string, base: string): void {
  git(dir, ['reset', '--quiet', base, '--', ...terms.bookkeeping]);
  const tracked = gitPaths(dir, ['ls-files', '-z', '--', ...terms.bookkeeping]);
  if (tracked.length > 0) git(dir, [...NO_HOOKS, 'checkout', '--quiet', '--', ...tracked]);
}

async function failureIn(task: Task, dir: string, progress?: Progress): Promise<string | undefined> {
  copyIncluded(task.project, dir);
  const { ok, output } = await runCommands(task, [...task.terms.prepare, task.terms.verify], dir, progress);
  return ok ? undefined : output;
}

/** The worker may be unable to run git, so the base is merged into its worktree for it, conflicts and all. */
function handBack(task: Task, base: string, reason: string, by: string): CrewError {
  const obstacle = mergeIntoWorktree(task, base);
  const advice = obstacle
    ? `${task.terms.base} could not be merged into your worktree: ${obstacle}\nMerge it and mend this`
    : `${task.terms.base} has been merged into your worktree. Mend this there`;
  sendBack(
    findTask(task, task.id),
    `Your work did not land. ${reason}\n\n${advice}, removing any conflict markers, then call done again.`,
    by,
  );
  return new CrewError(`Task ${task.id} did not land, and is back with its worker. ${reason}`, 'failed');
}

async function land(
  found: Task,
  intent: NonNullable<Task['record']['intent']>,
  base: string,
  by: string,
): Promise<Task> {
  const task = advance(found, 'land', by, { intent });
  const obstacle = moveBase(task, base, intent.commit);
  const settled = await recoverLanding(task, by);
  if (Boolean(settled.record.merged) === (intent.kind === 'merge')) return settled;
  throw new CrewError(
    `Task ${task.id} is waiting, and nothing was changed. Try again once this is out of the way: ${obstacle ?? `${task.terms.base} moved meanwhile.`}`,
    'failed',
  );
}

async function finish(task: Task, { kind, commit }: NonNullable<Task['record']['intent']>, by: string): Promise<Task> {
  const { id, terms } = task;
  if (kind === 'merge') {
    const queued = terms.deploy ? ({ state: 'queued', note: 'it has not run yet' } as const) : undefined;
    return advance(task, 'close', by, { intent: undefined, merged: commit, crewing: undefined, deploy: queued });
  }
  // git takes a reverted branch for merged already, so the branch goes on from the revert with the change applied again.
  const dir = await cutWorktree(task, worktreePath(task, id), terms.branch, terms.base, id);
  const env = committer(dir);
  if (!isAncestor(dir, commit, 'HEAD') || isAncestor(dir, 'HEAD', `refs/heads/${terms.base}`)) {
    const again = git(
      dir,
      ['commit-tree', '-p', commit, '-m', `Apply task ${id} again: ${terms.title}`, `${commit}^^{tree}`],
      { env },
    );
    const obstacle = mergeIntoWorktree(task, again);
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
