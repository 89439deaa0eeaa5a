import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { findCheckout, findProject } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import type { Progress } from '../../tasks/gate/commands.ts';
import { currentTaskName } from '../../tasks/gate/write-guard.ts';
import { findTask, openRepository } from '../../tasks/task.ts';
import { relinkWorktrees } from '../../tasks/worktrees/relink.ts';
import { whoAsks } from '../who.ts';
import { acceptDemands } from './accept.ts';
import { checkHandlers } from './checks.ts';
import type { LoopOperation, TaskHandlers } from './context.ts';
import { decisionHandlers } from './decisions.ts';
import { land } from './land.ts';
import { landingHandlers } from './landing.ts';
import { reviewHandlers } from './review.ts';
import { workHandlers } from './work.ts';

const HANDLERS: TaskHandlers = {
  ...checkHandlers,
  ...workHandlers,
  ...reviewHandlers,
  ...decisionHandlers,
  ...landingHandlers,
  accept: acceptDemands,
  land,
};

export async function performTask(
  op: LoopOperation,
  args: Record<string, unknown>,
  progress: Progress = () => {},
): Promise<Outcome> {
  const isGitHook = op === 'commit-msg' || op === 'pre-commit';
  // A member may commit in some other repository, whose own configuration then counts.
  const project = findProject(process.cwd(), isGitHook ? { ...process.env, CREW_ROOT: '' } : process.env);
  if (isGitHook && !existsSync(join(project.root, CONFIG_FILE))) return {};
  if (!findCheckout(project.root) && op !== 'spec-template')
    throw new CrewError(`Tasks need a git repository, and ${project.root} is not in one. Go to one, or run git init.`);
  const repository = openRepository(project);
  relinkWorktrees(repository);
  const caller = await whoAsks(project, op);
  const find = (reference = caller.task ?? currentTaskName(project, process.cwd(), process.env)?.name) => {
    if (reference === undefined) throw new CrewError("You have no task. Name one, or run this in a task's worktree.");
    return findTask(repository, reference);
  };
  return HANDLERS[op](args as never, { ...repository, caller, progress, find });
}
