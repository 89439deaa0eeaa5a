// Decides whether an agent's write to a file is within its task.
import { branchBeingRebased, branchIn, checkoutAt, locateInProject, markedTask } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import { findTask, openRepository, type Task } from '../task.ts';
import { filesOf, isInScope } from './scope.ts';

/** Finds the current task from CREW_TASK, the worktree's task mark, or a branch name such as `crew/007-name`. */
export function currentTaskName(project: Project, cwd: string): { name: string; branch?: string } | undefined {
  if (process.env.CREW_TASK) return { name: process.env.CREW_TASK };
  const checkout = checkoutAt(project, locateInProject(project, cwd)?.checkout);
  const marked = checkout && markedTask(checkout);
  if (marked) return { name: marked };
  const branch = checkout && branchIn(checkout.gitDir);
  const name = /(?:^|\D)(\d{3,})-[^/]+$/.exec(branch ?? '')?.[1];
  return name ? { name, branch } : undefined;
}

/** Why the worker of this task may not write this path. Anything outside the repository's checkouts is not ours to judge. */
export function objectToWrite(task: Task, absolute: string): string | undefined {
  const { project, id, terms } = task;
  const place = locateInProject(project, absolute);
  if (!place) return undefined;
  const checkout = checkoutAt(project, place.checkout);
  if (!checkout || (branchIn(checkout.gitDir) ?? branchBeingRebased(checkout.gitDir)) !== terms.branch)
    return `Task ${id} writes only where ${terms.branch} is checked out, and ${place.checkout} is not on that branch.`;
  if (isInScope(task, place.path)) return undefined;
  const then = task.config.scopeRequests === 'card' ? ' A harmless file is granted at once; then write it again.' : '';
  return `${place.path} is outside the files of task ${id} (${filesOf(task).join(', ') || 'none'}). If you need it, ask with request-scope.${then}`;
}

/** A task's files, and the check of a write against them, for the guard on its worker's tool calls. */
export function scopeOf(project: Project, id: string) {
  const task = findTask(openRepository(project), id);
  return { files: filesOf(task), objectToWrite: (path: string) => objectToWrite(task, path) };
}
