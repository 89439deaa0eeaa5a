// Tasks whose work exists before their spec: a member's worktree (`crew land`), and the revert of a pull request.

import { tryGit } from '../base/git.ts';
import { branchIn, checkoutAt, locateInProject } from '../project/checkouts.ts';
import { CrewError } from '../protocol/errors.ts';
import type { TaskRecord } from '../protocol/tasks.ts';
import { approve } from './approval.ts';
import { committer } from './commits/commit.ts';
import { subjectsBetween } from './commits/commit-message.ts';
import { requireVerify } from './gate/checks.ts';
import { sandboxTerms } from './gate/sandbox.ts';
import { changedBetween, isInScope, stateOf } from './gate/scope.ts';
import { newSpec } from './new-spec.ts';
import { isLive } from './schedule.ts';
import { listTasks, type Repository, type Task } from './task.ts';
import { advance, HANDED_OVER, NO_EVIDENCE, stageOf, withRoundToSpare } from './transitions.ts';
import { untrustedItems } from './trust.ts';
import { baseOf, forkPoint, scratchCommit } from './worktrees/base.ts';
import { ensureWorktree, NO_HOOKS } from './worktrees/worktree.ts';

/** What a worktree holds beyond the base, committed or not. */
export interface MemberWork {
  dir: string;
  branch: string;
  changed: string[];
  /** The subjects of its commits, oldest first. */
  subjects: string[];
  /** The task that was made from this work earlier, if any. */
  task?: Task;
}

export function workIn(repository: Repository, cwd: string, name: string): MemberWork {
  const { project, config } = repository;
  const checkout = checkoutAt(project, locateInProject(project, cwd)?.checkout);
  const branch = checkout && checkout.dir !== project.root && branchIn(checkout.gitDir);
  if (!branch || branch === config.baseBranch)
    throw new CrewError(
      `${name} has no worktree with a branch of its own. To give a member one: crew summon NAME --worktree`,
    );
  const { dir } = checkout;
  const task = listTasks(repository).tasks.find((each) => isLive(each) && each.terms.branch === branch);
  const bookkeeping = [`${config.tasksDir}/BOARD.md`, config.log ?? ''];
  const subject = task ?? {
    terms: { ...baseOf(config), branch, verify: config.verify, checks: config.checks, bookkeeping },
  };
  requireVerify(subject);
  const from = forkPoint(subject, dir);
  const { head, dirty } = stateOf(subject, dir);
  const changed = [...new Set([...changedBetween(subject, dir, from, head), ...dirty])].sort();
  if (changed.length === 0) throw new CrewError(`${name} has changed nothing in ${dir}.`, 'failed');
  return { dir, branch, changed, subjects: subjectsBetween(dir, from, head), task };
}

/** Makes work that had no spec an approved task, with its diff as its scope, and hands it over for the gate. */
export async function adopt(
  repository: Repository,
  work: MemberWork,
  spec: { title: string; body: string },
  change: Partial<TaskRecord>,
  by: string,
): Promise<Task> {
  const { branch, changed } = work;
  const task = work.task ?? approve(await newSpec(repository, { ...spec, branch, files: changed }), by);
  await ensureWorktree(task);
  const granted = [...(task.record.granted ?? []), ...changed.filter((path) => !isInScope(task, path))];
  const handedOver = { ...change, granted, ...HANDED_OVER };
  const stage = stageOf(task.record);
  if (!['blocked', 'review', 'ready'].includes(stage)) return advance(task, 'hand over', by, handedOver);
  // In one revision, because the runner would act on a task that is reopened but not yet handed over.
  const reopened = { ...NO_EVIDENCE, ...withRoundToSpare(task), blocked: undefined, gateFailures: 0 };
  return advance(task, stage === 'blocked' ? 'retry' : 'send back', by, { ...reopened, ...handedOver });
}

/** A merged pull request is undone by another pull request. Returns the new task, with the revert in its worktree. */
export async function revertTask(task: Task, change: Partial<TaskRecord>, by: string): Promise<Task> {
  const { id, terms, project, record } = task;
  const { from, commit } = record.pushed!;
  const title = `Revert task ${id}: ${terms.title}`;
  const earlier = listTasks(task).tasks.find((each) => each.terms.title === title && !each.record.isDropped);
  if (earlier) throw new CrewError(`Task ${earlier.id} reverts task ${id} already.`, 'failed');
  const body = `## Goal\n\nThe change of ${record.pull!.url} is taken out again, and nothing else changes.`;
  const spec = await newSpec(task, { title, body, files: changedBetween(task, project.root, from, commit) });
  const { dir } = await ensureWorktree(spec);
  const env = committer(dir);
  // The whole change as one commit, however the server merged it.
  const whole = scratchCommit(dir, `${commit}^{tree}`, [from]);
  const { ok, error } = tryGit(dir, [...NO_HOOKS, 'revert', '--no-commit', whole], { env });
  // If the commands have changed since the person approved the original task, the person must approve the revert.
  const commandsOf = ({ prepare, verify, checks, deploy }: Task['terms']) =>
    JSON.stringify([prepare, verify, checks, deploy]);
  const isLessConfined = sandboxTerms(task).isUnconfined && !record.isUnconfined;
  const hasNewAccess = untrustedItems(task).some(({ key }) => key === 'sandbox');
  if (commandsOf(spec.terms) !== commandsOf(terms) || isLessConfined || hasNewAccess) return spec;
  const feedback = `The revert was begun in your worktree, but later work builds on the change. Finish it, then call done.\n\n${error}`;
  if (ok) return advance(approve(spec, by), 'hand over', by, { ...change, ...HANDED_OVER });
  return advance(approve(spec, by), 'dispatch', by, { ...change, feedback });
}
