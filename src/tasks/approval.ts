// Approving a task: the checks on its terms, and what a new approval does to work that has begun.

import { join } from 'node:path';
import { CrewError } from '../protocol/errors.ts';
import { RUNNER } from '../protocol/members.ts';
import { type Terms, waitsForSandbox } from '../protocol/tasks.ts';
import { normalizedTerms } from './changed-terms.ts';
import { requireVerify } from './gate/checks.ts';
import { agreeToSandbox } from './gate/sandbox.ts';
import { requireFiles, requireOwnBranch } from './gate/scope.ts';
import { isFolder, requireFilledIn } from './new-spec.ts';
import { isNamed } from './schedule.ts';
import { retry } from './steps.ts';
import { listTasks, type Task } from './task.ts';
import { advance, NO_EVIDENCE, requireStage, withRoundToSpare } from './transitions.ts';

/** The task as it would be if it were approved now. Throws when it cannot be. */
export function proposal(task: Task): Task {
  requireStage(task, 'approve');
  if (!task.proposed)
    throw new CrewError(
      `${task.path} is gone or cannot be read, so there is nothing to approve. Restore the file, or run crew drop ${task.id}.`,
    );
  const proposed = { ...task, terms: task.proposed };
  requireFiles(proposed);
  if (!task.record.approved) requireFilledIn(proposed);
  requireVerify(proposed);
  requireOwnBranch(proposed);
  const { env, branch } = proposed.terms;
  // A copied spec brings its branch along, and closing either task would remove the other's worktree.
  const { tasks } = listTasks(task);
  // A member's branch can be used again once its earlier task is merged.
  const holds = ({ record }: Task) =>
    record.approved?.branch === branch && !record.isDropped && !(record.worker && record.merged);
  const owner = tasks.find((other) => other.id !== task.id && holds(other));
  if (owner) throw branchTaken(task.path, owner);
  requireOrder(proposed, tasks);
  const folder = proposed.terms.files.find((entry) => !entry.endsWith('/') && isFolder(join(task.project.root, entry)));
  if (folder) throw new CrewError(`${task.path}: files: has ${folder}, which is a folder. Write it as ${folder}/.`);
  const known = Object.keys(task.config.environments);
  if (env && known.length > 0 && !known.some((name) => name.toLowerCase() === env.toLowerCase()))
    throw new CrewError(`${task.path}: env: is ${env}, but the environments are ${known.join(', ')}.`);
  return proposed;
}

/** The same for tasks that are approved together. */
export function proposals(tasks: Task[]): Task[] {
  const all = tasks.map(proposal);
  for (const { id, path, terms } of all) {
    const owner = all.find((other) => other.terms.branch === terms.branch)!;
    if (owner.id !== id) throw branchTaken(path, owner);
  }
  return all;
}

const branchTaken = (path: string, { id, terms }: Task) =>
  new CrewError(`${path}: branch: is ${terms.branch}, which task ${id} has. Give it its own.`);

/** The person has seen the task's card, so this is also their yes to what the card says of the sandbox. */
export function approve(task: Task, by: string): Task {
  const { terms } = proposal(task);
  const { approved, status, revision, blocked } = task.record;
  const isUnconfined = agreeToSandbox(task) || undefined;
  // Notes and the deploy command have no bearing on the gate or the review, so their evidence stands.
  const gatedPart = (each: Terms) => normalizedTerms({ ...each, deploy: null });
  if (approved && gatedPart(approved) === gatedPart(terms) && status !== 'draft') {
    const isSame = JSON.stringify(approved) === JSON.stringify(terms) && isUnconfined === task.record.isUnconfined;
    const next = isSame ? task : advance(task, 'approve', by, { approved: terms, isUnconfined });
    return waitsForSandbox(blocked) ? retry(next, undefined, RUNNER.name) : next;
  }
  const hasBegun = status !== 'draft' && status !== 'approved' && revision > 0 && !blocked?.isBeforeStart;
  const feedback = hasBegun
    ? `The person has changed the terms of your task. It is now:\n\n${terms.spec}\nFiles: ${terms.files.join(', ')}`
    : undefined;
  return advance(task, 'approve', by, {
    ...NO_EVIDENCE,
    ...withRoundToSpare(task),
    approved: terms,
    isUnconfined,
    status: hasBegun ? 'building' : 'approved',
    feedback,
    blocked: undefined,
    isDropped: undefined,
  });
}

/** A task that comes after an unknown one, or after itself, would wait for ever. */
function requireOrder(task: Task, tasks: Task[]): void {
  const earlier = new Set(task.terms.after);
  for (const name of earlier) {
    const other = tasks.find((each) => isNamed(each, name));
    if (other?.id === task.id) throw new CrewError(`${task.path}: after: leads back to this task.`);
    if (!other && task.terms.after.includes(name))
      throw new CrewError(`${task.path}: after: has ${name}, which is no task.`);
    for (const next of other?.terms.after ?? []) earlier.add(next);
  }
}
