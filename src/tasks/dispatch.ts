// Gives a task, or a member that has none, a worktree in which the `prepare` commands have run.

import { once } from 'node:events';
import { checkName } from '../crew/names.ts';
import { branchIn, checkoutOf, checkoutsOf } from '../project/checkouts.ts';
import { CrewError } from '../protocol/errors.ts';
import type { TaskRecord } from '../protocol/tasks.ts';
import { requireCurrentApproval } from './changed-terms.ts';
import { blockedFor, needsIn } from './gate/base-needs.ts';
import { type Progress, type RunContext, runCommands } from './gate/commands.ts';
import { isLive } from './schedule.ts';
import { listTasks, type Repository, reload, type Task, withTaskLock } from './task.ts';
import { advance, requireStage } from './transitions.ts';
import { requireTrusted } from './trust.ts';
import { baseOf } from './worktrees/base.ts';
import { noteMadeFiles } from './worktrees/made-files.ts';
import { pruneMergedBranch } from './worktrees/prune.ts';
import { ensureWorktree, type WorktreeOwner } from './worktrees/worktree.ts';

/** Starts a task: makes its worktree, and runs the `prepare` commands there. */
export function dispatch(found: Task, by: string, progress?: Progress, change?: Partial<TaskRecord>): Promise<Task> {
  return withTaskLock(found, 'dispatch', (latest) => {
    // The runner and the person may both have started it.
    const isDone = found.record.status === 'approved' && latest.record.port !== undefined && isLive(latest);
    if (!isDone) return prepare(latest, by, progress, change);
    return latest.record.crewing || !change?.crewing ? latest : advance(latest, 'queue', by, change);
  });
}

async function prepare(found: Task, by: string, progress?: Progress, change?: Partial<TaskRecord>): Promise<Task> {
  requireStage(found, 'dispatch');
  requireCurrentApproval(found);
  const { id, terms } = found;
  const port = found.record.port ?? (await freePort(listTasks(found).tasks.map(({ record }) => record.port)));
  const context = { ...found, record: { ...found.record, port } };
  const result = await prepareWorktree(context, terms.prepare, progress);
  const { ok, output } = result;
  // No worker has begun, so it is the project's need.
  if (needsIn(result).length > 0 && found.record.status === 'approved') {
    const blocked = { ...blockedFor(needsIn(result)), isBeforeStart: true };
    return advance(reload(found), 'block', by, { ...change, gate: { ok, output }, blocked });
  }
  const end = output.split('\n').slice(-12).join('\n');
  if (!ok) throw new CrewError(`The worktree of task ${id} could not be prepared. ${end}`, 'failed');
  return advance(reload(found), 'dispatch', by, { ...change, port });
}

async function prepareWorktree(owner: WorktreeOwner & RunContext, commands: string[], progress?: Progress) {
  const isNew = !checkoutOf(owner.project, owner.terms.branch);
  const checkout = await ensureWorktree(owner);
  const { dir } = checkout;
  const run = () => runCommands(owner, commands, dir, progress);
  const isWatched = commands.length > 0 && dir !== owner.project.root;
  return { dir, ...(await (isWatched ? noteMadeFiles(checkout, isNew, run) : run())) };
}

/** Makes and prepares a worktree for a member that has no task, on a branch with the member's name. */
export async function prepareMemberWorktree(repository: Repository, name: string, progress?: Progress) {
  const { config, project } = repository;
  checkName(name);
  const id = name.toLowerCase();
  // A repository that has no configuration starts from whatever its main checkout has.
  const base = config.project
    ? baseOf(config)
    : { base: branchIn(checkoutsOf(project)[0]!.gitDir) ?? config.baseBranch };
  // Checked first, so that a refusal leaves no worktree behind.
  requireTrusted(project, config.prepare);
  const branch = config.branchPrefix + id;
  await pruneMergedBranch(repository, branch);
  const port = await freePort();
  const member = { project, config, id, isMember: true, terms: { ...base, branch }, record: { port } };
  const { dir, ok, output } = await prepareWorktree(member, config.prepare, progress);
  if (!ok) throw new CrewError(`${dir} could not be prepared. ${output}`, 'failed');
  return { dir, port };
}

async function freePort(taken: (number | undefined)[] = []): Promise<number> {
  const server = process.getBuiltinModule('node:net').createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await new Promise((done) => server.close(done));
  return taken.includes(port) ? freePort(taken) : port;
}
