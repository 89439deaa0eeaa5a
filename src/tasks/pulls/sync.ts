// Brings a task up to date with its pull request.
import { basename } from 'node:path';
import { commitOf, git, isAncestor, tryGit } from '../../base/git.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { CrewError, kindOf, messageOf } from '../../protocol/errors.ts';
import { isFinished, type Pull } from '../../protocol/tasks.ts';
import { summarize } from '../../protocol/text.ts';
import { changedBetween, stateOf } from '../gate/scope.ts';
import { asMerged } from '../merge/deploy.ts';
import { handBack } from '../merge/into-worktree.ts';
import { finishedStatus, sendBack } from '../steps.ts';
import { reload, type Task, withTaskLock } from '../task.ts';
import { advance, stageOf } from '../transitions.ts';
import { fetchBranch, keepCommit, markMerged, NETWORK } from '../worktrees/base.ts';
import { type PullView, viewPull } from './github.ts';
import { sendBackWithPush } from './publish.ts';
import { redChecks, remarksOn } from './remarks.ts';

export const hasOpenPull = ({ record }: Task): boolean =>
  Boolean(record.pull) && !record.pull!.isClosed && !record.merged && !record.isDropped;

/** When the pull request cannot be followed, the task notes why. */
export function syncPull(found: Task, by: string): Promise<Task> {
  return withTaskLock(found, 'pull', async (task) => {
    if (!task.record.pull || task.record.merged || task.record.isDropped) return task;
    try {
      return await follow(task, viewPull(task.project.root, task.record.pull.url), by);
    } catch (error) {
      const latest = reload(task);
      return kindOf(error) === 'outdated' ? latest : note(latest, { problem: messageOf(error) }, by);
    }
  });
}

function follow(found: Task, seen: PullView, by: string): Task | Promise<Task> {
  if (seen.state === 'MERGED') return recordMerge(found, seen, by);
  if (seen.state === 'CLOSED') return note(found, { isClosed: true }, by);
  const { terms, record } = found;
  const { root } = found.project;
  const { url, heard } = record.pull!;
  const pushed = record.pushed!.commit;
  const isOurs = Boolean(commitOf(root, seen.headRefOid)) && isAncestor(root, seen.headRefOid, pushed);
  // For a moment after a push, GitHub still reports on the previous commit.
  const view = isOurs && seen.headRefOid !== pushed ? { ...seen, statusCheckRollup: [], mergeable: 'UNKNOWN' } : seen;
  const remarks = remarksOn(root, url, view);
  const red = redChecks(view);
  const fresh = remarks.filter(({ key, isTrusted }) => isTrusted && !heard.includes(key));
  const hasWork = fresh.some(({ isWordless }) => !isWordless);
  const alert = [
    red.length > 0 && `${summarize(red)} did not pass`,
    !isOurs && 'someone else has pushed commits that crew has not gated',
    !hasWork && fresh[0] && `${fresh[0].text()}, and does not say which`,
  ].find((text) => typeof text === 'string');
  const withheld = remarks.filter(({ isTrusted }) => !isTrusted).length || undefined;
  const task = note(found, { isClosed: undefined, withheld, alert }, by);
  // Remarks that arrive during a round of work wait until the task is ready again.
  if (stageOf(record) !== 'ready') return task;

  if (hasWork) {
    const feedback = [
      'Your pull request needs more work. Deal with each of these, then call done again.',
      ...fresh.map(({ text }) => text()),
    ].join('\n\n');
    // In one revision with the feedback, so that a crash can neither lose a remark nor repeat it.
    const pull = { ...task.record.pull!, heard: [...heard, ...fresh.map(({ key }) => key)] };
    const told = { ...task, record: { ...task.record, pull } };
    if (isOurs) return sendBack(told, feedback, by);
    return sendBackWithPush(told, fetchBranch(root, remoteOf(task), terms.branch), feedback, by);
  }
  if (view.mergeable !== 'CONFLICTING' || record.stamp?.commit !== record.pull!.commit) return task;
  const commit = fetchBranch(root, remoteOf(task), terms.base);
  if (isAncestor(root, commit, `refs/heads/${terms.branch}`)) return task;
  return handBack(task, commit, `Your pull request conflicts with ${terms.base}.`, by);
}

/**
 * Records a merge on GitHub. After a squash or a rebase nothing in git points to the branch, so GitHub's report is
 * believed.
 */
function recordMerge(task: Task, { mergeCommit, headRefOid }: PullView, by: string): Task {
  const { terms, record } = task;
  const { root } = task.project;
  const [pull, pushed] = [record.pull!, record.pushed!];
  // The tasks that waited for this one start from here.
  const base = fetchBranch(root, remoteOf(task), terms.base);
  const commit = mergeCommit && commitOf(root, mergeCommit.oid);
  if (!commit || !isAncestor(root, commit, base))
    throw new CrewError(`It is merged, but not into ${terms.base} on ${remoteOf(task)}.`);
  // The last push may have failed, and others may have pushed since. GitHub keeps a request's head under this ref.
  const pullRef = `refs/pull/${basename(pull.url)}/head`;
  if (!commitOf(root, headRefOid))
    tryGit(root, ['fetch', '--quiet', '--no-tags', '--', remoteOf(task), pullRef], NETWORK);
  const head = commitOf(root, headRefOid) ?? commit;
  const reviewed = isAncestor(root, pushed.commit, head) ? pushed.reviewed : pull.commit;
  keepCommit(task, 'pushed', head);
  markMerged(task, reviewed);
  const dir = checkoutOf(task.project, terms.branch)?.dir;
  const tip = commitOf(root, `refs/heads/${terms.branch}`) ?? reviewed;
  const hasLeftover =
    changedBetween(task, root, reviewed, tip).length > 0 || Boolean(dir && stateOf(task, dir).dirty.length > 0);
  return advance(task, 'merge on the server', by, {
    ...asMerged(task, commit),
    status: isFinished(record.status) ? record.status : finishedStatus(task),
    pushed: { commit: head, from: git(root, ['merge-base', head, `${commit}^`]), reviewed },
    pull: { url: pull.url, commit: reviewed, heard: [], hasLeftover },
    isHandedOver: undefined,
    feedback: undefined,
    question: undefined,
    blocked: undefined,
  });
}

/** The person may have switched to local merges since the pull request was opened. */
const remoteOf = ({ terms, config }: Task): string => terms.remote ?? config.remote;

/** Writes a revision only when something has changed. */
function note(task: Task, change: Partial<Pull>, by: string): Task {
  const pull = { ...task.record.pull!, problem: undefined, ...change };
  return JSON.stringify(pull) === JSON.stringify(task.record.pull) ? task : advance(task, 'sync', by, { pull });
}
