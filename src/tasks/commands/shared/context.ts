import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE } from '../../../project/config/config.ts';
import { type LocalCall, type LocalSpec, localCommandWith, whoAsks } from '../../../project/local-command.ts';
import { findCheckout, findProject, type Project } from '../../../project/project.ts';
import type { Command, Params } from '../../../protocol/command.ts';
import { CrewError } from '../../../protocol/errors.ts';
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
  const find = (reference = caller.task ?? currentTaskName(project, process.cwd(), process.env)?.name) => {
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
