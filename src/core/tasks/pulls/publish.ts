import { CrewError, messageOf } from '../../../protocol/errors.ts';
import { summarize } from '../../../protocol/text.ts';
import { git, gitPaths, isAncestor, tryGit } from '../../git.ts';
import { fetchBranch, NETWORK } from '../base.ts';
import { subjectOf } from '../commit-work.ts';
import type { Progress } from '../gate.ts';
import { changedBetween, forkPoint, isInScope } from '../scope.ts';
import { listTasks, type Task } from '../task.ts';
import { advance } from '../transitions.ts';
import { handBack, type Scratch, tryMerge } from '../trial.ts';
import { committer } from '../worktree.ts';
import { describeEvidence, describePull } from './description.ts';
import { commentOn, openPull, pullRequestFaults } from './github.ts';

/** Gates reviewed work against the remote base, pushes it without force, and opens or updates its pull request. */
export async function publish(
  found: Task,
  head: string,
  openScratch: () => Promise<Scratch>,
  by: string,
  progress?: Progress,
): Promise<Task> {
  const {
    id,
    terms,
    project: { root },
  } = found;
  const remote = terms.remote!;
  const faults = pullRequestFaults(root, remote);
  if (faults.length > 0) throw new CrewError(`${faults.join('\n')}\nNothing was pushed.`, 'unreachable');
  progress?.(`Fetching from ${remote}.\n`);
  const scratch = await openScratch();
  const tip = requireOwnRemoteBranch(found, head, by);
  await tryMerge(found, head, scratch, by, progress);

  const from = forkPoint(found, root, head);
  const commit = commitToPush(found, scratch.dir, { head, from, tip });
  keep(found, 'pushed', commit);
  const task = advance(found, 'push', by, { pushed: { commit, from, reviewed: head } });
  progress?.(`Pushing ${terms.branch}.\n`);
  const args = ['push', '--quiet', '--no-follow-tags', '--', remote, `${commit}:refs/heads/${terms.branch}`];
  const push = tryGit(root, args, { ...NETWORK, env: { CREW_AGENT: 'crew' } });
  if (!push.ok)
    throw new CrewError(
      `Task ${id} could not be pushed to ${remote}. It is still ready: mend this, then close it again.\n${push.error}`,
      'unreachable',
    );

  const { pull } = task.record;
  try {
    const isOpen = pull && !pull.isClosed;
    if (isOpen) commentOn(root, pull.url, describeEvidence(task));
    const url = isOpen
      ? pull.url
      : openPull(root, remote, { base: terms.base, head: terms.branch, title: terms.title, body: describePull(task) });
    return advance(task, 'push', by, { pull: { url, commit: head, heard: pull?.heard ?? [] } });
  } catch (error) {
    throw new CrewError(
      `${terms.branch} is pushed, but its pull request is not done. Mend this, then close it again.\n${messageOf(error)}`,
      'unreachable',
    );
  }
}

/** Returns the remote branch's tip, if there is one. Throws when it has commits that did not come from this task. */
function requireOwnRemoteBranch(task: Task, head: string, by: string): string | undefined {
  const {
    id,
    terms,
    record,
    project: { root },
  } = task;
  const name = `${terms.remote}/${terms.branch}`;
  const listed = tryGit(root, ['ls-remote', '--', terms.remote!, `refs/heads/${terms.branch}`], NETWORK);
  if (!listed.ok)
    throw new CrewError(`Cannot reach ${terms.remote}. Nothing was pushed. ${listed.error}`, 'unreachable');
  if (!listed.out) return undefined;
  const tip = fetchBranch(root, terms.remote!, terms.branch);
  // A member's branch may have been pushed for an earlier task too.
  const pushed = listTasks(task)
    .tasks.filter((each) => each.terms.branch === terms.branch)
    .map((each) => each.record.pushed?.commit);
  if ([head, ...pushed].some((own) => own && isAncestor(root, tip, own))) return tip;
  if (!record.pull)
    throw new CrewError(
      `${name} exists already, with commits that are not task ${id}'s. Nothing was pushed. Merge them into the task's branch, or have that branch renamed.`,
      'failed',
    );
  takeInOthers(task, tip, '', by);
  throw new CrewError(
    `Someone else has pushed to ${name}, so nothing was pushed. Task ${id} is back with its worker, with their commits, for a new gate and review.`,
    'failed',
  );
}

/** Gives the task back with the commits that someone else has pushed. Their files are the person's to allow. */
export function takeInOthers(task: Task, tip: string, more: string, by: string): Task {
  const { project, terms } = task;
  const reason = `Someone else has pushed to your pull request. Keep their work, and check that it fits with yours.${more && `\n\n${more}`}`;
  const paths = changedBetween(task, project.root, forkPoint(task, project.root, tip), tip).filter(
    (path) => !isInScope(task, path),
  );
  const question =
    paths.length > 0 ? { text: 'Someone else has changed these in its pull request.', paths } : undefined;
  const advice = question
    ? `\n\nThe person has been asked to allow ${summarize(paths)}. Do not undo those changes; wait for the answer.`
    : '';
  return handBack(
    { ...task, record: { ...task.record, question } },
    { commit: tip, name: `What is on ${terms.remote}` },
    reason + advice,
    by,
  );
}

/** Keeps a commit from git's garbage collection once the branches are gone. */
export function keep({ id, project }: Task, kind: 'pushed' | 'landed', commit: string): void {
  git(project.root, ['update-ref', `refs/crew/${kind}/${id}`, commit]);
}

/**
 * The reviewed commit itself where that will do. Its tree goes as one new commit when the worker has rewritten what was
 * pushed, so that no push needs force, and when the history holds files that nobody reviewed, such as a secret that was
 * committed and removed again.
 */
function commitToPush(
  task: Task,
  dir: string,
  { head, from, tip }: { head: string; from: string; tip?: string },
): string {
  const { terms } = task;
  const reviewed = new Set(changedBetween(task, dir, from, head));
  const log = [
    'log',
    '-z',
    '--format=',
    '--name-only',
    '--no-renames',
    '--no-show-signature',
    '--cc',
    head,
    `^${from}`,
    ...(tip ? [`^${tip}`] : []),
  ];
  const isClean = gitPaths(dir, log).every((path) => reviewed.has(path.replace(/^\n/, '')));
  if (isClean && (!tip || isAncestor(dir, tip, head))) return head;
  git(dir, ['read-tree', head]);
  git(dir, ['reset', '--quiet', from, '--', ...terms.bookkeeping]);
  const tree = git(dir, ['write-tree']);
  const parents = !tip || isAncestor(dir, tip, from) ? [from] : isAncestor(dir, from, tip) ? [tip] : [tip, from];
  if (parents.length === 1 && git(dir, ['rev-parse', `${parents[0]}^{tree}`]) === tree) return parents[0]!;
  return git(dir, ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), '-m', subjectOf(task), tree], {
    env: committer(dir),
  });
}
