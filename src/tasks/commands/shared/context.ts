// What every task command begins with: the repository, the task that is meant, and the caller's right to it.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE } from '../../../project/config/config.ts';
import { type LocalCall, type LocalSpec, localCommandWith, whoAsks } from '../../../project/local-command.ts';
import { findCheckout, findProject, type Project } from '../../../project/project.ts';
import type { Caller, Command, Params } from '../../../protocol/command.ts';
import { CrewError } from '../../../protocol/errors.ts';
import { task } from '../../../protocol/params.ts';
import { currentTaskName } from '../../gate/write-guard.ts';
import { findTask, openRepository, type Repository, type Task } from '../../task.ts';
import { relinkWorktrees } from '../../worktrees/relink.ts';

export interface TaskContext extends Repository, LocalCall {
  /** The task that is named, or else the caller's own. */
  find(reference?: string): Task;
}

export const taskCommand = localCommandWith(openTasks);

export function openTasks(call: LocalCall): TaskContext {
  const { project, caller } = call;
  if (!findCheckout(project.root))
    throw new CrewError(`Tasks need a git repository, and ${project.root} is not in one. Go to one, or run git init.`);
  const repository = openRepository(project);
  relinkWorktrees(repository);
  const find = (reference = caller.task ?? currentTaskName(project, process.cwd())?.name) => {
    if (reference === undefined) throw new CrewError("You have no task. Name one, or run this in a task's worktree.");
    return findTask(repository, reference);
  };
  return { ...call, ...repository, find };
}

/** Defines a command that a git hook calls. The command does nothing in a repository that has no configuration. */
export function gitHookCommand<const P extends Params>(spec: LocalSpec<P, never, TaskContext>): Command<P, never> {
  return {
    ...spec,
    async perform(args, { progress }) {
      // A member may commit in some other repository, whose own configuration then counts.
      const project = findProject(process.cwd(), { ...process.env, CREW_ROOT: '' });
      if (!existsSync(join(project.root, CONFIG_FILE))) return {};
      return spec.run(args, openTasks({ project, progress, caller: await whoAsks(project) }));
    },
  };
}

/** The checkout that the command runs in, which may be a worktree. */
export function checkoutHere({ root }: Project): string {
  return findCheckout(realpathSync(process.cwd()))?.dir ?? root;
}

export const optionalTask = {
  ...task,
  required: false,
  help: "An id, a slug or a path; the caller's own task by default",
} as const;

/** The task, if the caller is its worker or the person. */
export function ownTask({ find, caller }: TaskContext, name?: string): Task {
  const task = find(name);
  const isWorker =
    caller.kind === 'person' || (task.record.crewing ? caller.task === task.id && !caller.round : caller.mayWrite);
  if (!isWorker) throw refusal(caller, `Only the worker of task ${task.id}, or the person, may do that.`);
  return task;
}

/** If the server could not identify the caller, the error says that instead of the rule. */
export function refusal({ doubt }: Caller, rule: string): CrewError {
  if (doubt) return new CrewError(`${doubt} Use crew's tool for this instead.`, 'unreachable');
  return new CrewError(rule, 'failed');
}
