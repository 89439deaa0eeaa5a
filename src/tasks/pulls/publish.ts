// Pushes a reviewed task, and opens or updates its pull request.

import { git, isAncestor, tryGit } from '../../base/git.ts';
import { FOR_HOOKS } from '../../base/git-async.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { describeCaveats, describeGrants } from '../../protocol/tasks.ts';
import { plainText, summarize } from '../../protocol/text.ts';
import { commitTree } from '../commits/commit.ts';
import type { Progress } from '../gate/commands.ts';
import { changedBetween, isInScope } from '../gate/scope.ts';
import { mergeForWorker } from '../merge/into-worktree.ts';
import { type MergeTrial, tryMerge } from '../merge/trial.ts';
import { sendBack } from '../steps.ts';
import { listTasks, type Task } from '../task.ts';
import { advance } from '../transitions.ts';
import { isBlind } from '../trust.ts';
import { fetchBranch, forkPoint, keepCommit, NETWORK } from '../worktrees/base.ts';
import { commentOn, openPull, pullRequestFaults } from './github.ts';

/** GitHub takes 65,536 characters. */
const MAX_SPEC_LENGTH = 45_000;
const MAX_QUOTE_LENGTH = 6000;
const GATE_LINES = 15;

/** Gates reviewed work against the remote base, pushes it without force, and opens or updates its pull request. */
export async function publish(
  found: Task,
  head: string,
  openTrial: () => Promise<MergeTrial>,
  progress?: Progress,
): Promise<Task> {
  const { id, terms } = found;
  const { root } = found.project;
  const remote = terms.remote!;
  const faults = pullRequestFaults(root, remote);
  if (faults.length > 0) throw new CrewError(`${faults.join('\n')}\nNothing was pushed.`, 'unreachable');
  progress?.(`Fetching from ${remote}.\n`);
  const trial = await openTrial();
  const { by } = trial;
  const tip = await requireOwnRemoteBranch(found, head, by);
  const gated = await tryMerge(trial, head);

  const { commit, from } = await commitToPush(trial, head, gated, tip);
  keepCommit(found, 'pushed', commit);
  const task = advance(found, 'push', by, { pushed: { commit, from, reviewed: head } });
  progress?.(`Pushing ${terms.branch}.\n`);
  const args = ['push', '--quiet', '--no-follow-tags', '--', remote, `${commit}:refs/heads/${terms.branch}`];
  const push = tryGit(root, args, { ...NETWORK, env: FOR_HOOKS });
  if (!push.ok)
    throw new CrewError(
      `Task ${id} could not be pushed to ${remote}. It is still ready: mend this, then run crew merge again.\n${push.error}`,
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
      `${terms.branch} is pushed, but its pull request is not done. Mend this, then run crew merge again.\n${messageOf(error)}`,
      'unreachable',
    );
  }
}

/** Returns the remote branch's tip, if there is one. Throws when it has commits that did not come from this task. */
async function requireOwnRemoteBranch(task: Task, head: string, by: string): Promise<string | undefined> {
  const { id, terms, record } = task;
  const { root } = task.project;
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
  await sendBackWithPush(task, tip, '', by);
  throw new CrewError(
    `Someone else has pushed to ${name}, so nothing was pushed. Task ${id} is back with its worker, with their commits, for a new gate and review.`,
    'failed',
  );
}

/**
 * Sends the task back with the commits that someone else has pushed. The person must allow any files outside its scope.
 */
export async function sendBackWithPush(task: Task, tip: string, more: string, by: string): Promise<Task> {
  const { project, terms } = task;
  const reason = `Someone else has pushed to your pull request. Keep their work, and check that it fits with yours.${more && `\n\n${more}`}`;
  const changed = changedBetween(task, project.root, forkPoint(task, project.root, tip), tip);
  const paths = changed.filter((path) => !isInScope(task, path));
  const question =
    paths.length > 0 ? { text: 'Someone else has changed these in its pull request.', paths } : undefined;
  const advice = question
    ? `\n\nThe person has been asked to allow ${summarize(paths)}. Do not undo those changes; wait for the answer.`
    : '';
  const { pushed } = task.record;
  // The pushed commit is not the reviewed commit. A commit with both in its history keeps git from seeing a conflict.
  const commit =
    pushed && pushed.commit !== pushed.reviewed && isAncestor(project.root, pushed.commit, tip)
      ? await commitTree(project.root, `${tip}^{tree}`, [tip, pushed.reviewed], `Follow ${terms.remote}`)
      : tip;
  const asking = { ...task, record: { ...task.record, question } };
  const merged = await mergeForWorker(task, commit, `What is on ${terms.remote}`);
  return sendBack(asking, `${reason}${advice}\n\n${merged}`, by);
}

/**
 * Each push adds one commit, which has the reviewed diff. The worker's own history could hold what nobody reviewed, such
 * as a secret that was committed and removed again. The commit follows what was pushed before, so no push needs force.
 */
async function commitToPush({ task, dir, base }: MergeTrial, head: string, gated: string, tip?: string) {
  const fork = forkPoint(task, dir, head);
  // Where a commit has been taken off the base, only the gated commit is without it.
  const [from, content] = isAncestor(dir, fork, base) ? [fork, head] : [base, gated];
  git(dir, ['read-tree', content]);
  git(dir, ['reset', '--quiet', from, '--', ...task.terms.bookkeeping]);
  const tree = git(dir, ['write-tree']);
  const parents = !tip || isAncestor(dir, tip, from) ? [from] : isAncestor(dir, from, tip) ? [tip] : [tip, from];
  const describe = (commit: string, format: string) =>
    git(dir, ['log', '-1', '--no-show-signature', `--format=${format}`, commit]);
  if (parents.length === 1 && describe(parents[0]!, '%T') === tree) return { from, commit: parents[0]! };
  const message = describe(gated, '%B');
  const isSigned = (commit: string) => /^gpgsig/m.test(git(dir, ['cat-file', 'commit', commit]));
  // An existing commit is pushed where possible, so that the local and the remote branch do not diverge.
  const same = [head, gated].find(
    (commit) =>
      describe(commit, '%T %P %B') === [tree, ...parents, message].join(' ') && isSigned(commit) === isSigned(gated),
  );
  return { from, commit: same ?? (await commitTree(dir, tree, parents, message)) };
}

/** The spec, and then the evidence. */
function describePull(task: Task): string {
  const spec = plainText(task.terms.spec)
    .replace(/^\s*# .*\n/, '')
    .trim();
  const rest = spec.length > MAX_SPEC_LENGTH ? '\n\n… The rest of the spec is too long for this page.' : '';
  return `${spec.slice(0, MAX_SPEC_LENGTH)}${rest}\n\n${describeEvidence(task)}`;
}

function describeEvidence({ project, terms, record: { stamp, gate, verdict, rounds, grants } }: Task): string {
  return [
    `## Evidence for ${stamp!.commit.slice(0, 10)}`,
    'The gate passed, on the branch and merged with the base:',
    quoted(gate!.output.split('\n').slice(-GATE_LINES).join('\n')),
    ...describeCaveats({ ...stamp, isGateBlind: isBlind(project, terms.verify) }).map(quoted),
    ...describeGrants(grants).map(quoted),
    `The review passed in round ${rounds}:`,
    quoted(`${verdict!.by}: ${verdict!.message || 'pass'}`),
  ].join('\n\n');
}

/** As code, so that what an agent or a test printed can mention nobody, close no issue and load no image. */
function quoted(text: string): string {
  return plainText(text.slice(-MAX_QUOTE_LENGTH)).replace(/^/gm, '    ');
}
