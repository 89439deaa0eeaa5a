import { hasTerminal } from '../../base/stdio.ts';
import { membersOf } from '../../project/ask-server.ts';
import { checkoutOf } from '../../project/checkouts.ts';
import { CrewError, EXIT, messageOf } from '../../protocol/errors.ts';
import { client, permissions } from '../../protocol/params.ts';
import { BY_PERSON, BY_WORKERS_CLIENT } from '../../protocol/tasks.ts';
import { sentence } from '../../protocol/text.ts';
import { approve, proposal } from '../approval.ts';
import { needsApprovalAgain, requireCurrentApproval } from '../changed-terms.ts';
import { dispatch } from '../dispatch.ts';
import { planHold } from '../plans/parts.ts';
import { reasonToWait, startable } from '../schedule.ts';
import { listTasks, reload, type Task } from '../task.ts';
import { advance, requireStage } from '../transitions.ts';
import { clientsOf, confirmOnCard } from './shared/card.ts';
import { clientsFor, reviewClient } from './shared/clients.ts';
import { type TaskContext, taskCommand } from './shared/context.ts';
import { driveTasks } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Build approved tasks, each in its own worktree, up to a merge card',
  topic: 'Tasks',
  params: {
    task: { type: 'list', positional: true, help: 'The tasks' },
    all: { type: 'boolean', help: 'Every approved task, as room and order allow' },
    client: { ...client, help: "The workers' client" },
    reviewClient,
    permissions: { ...permissions, notForTools: true, help: "The workers' permissions" },
    noAgent: { type: 'boolean', notForTools: true, help: 'Only make and prepare the worktree' },
  },
  examples: ['crew run 7', 'crew run --all --client claude --review-client codex'],
  isTool: true,
  doing: 'Preparing the worktrees',

  async run({ task: names = [], all, noAgent, ...crewing }, context) {
    const { caller, find, project, progress } = context;
    if (Boolean(all) === names.length > 0) throw new CrewError('Name the tasks, or give --all.');
    if (caller.kind !== 'person' && (crewing.permissions || !caller.mayStaff))
      throw new CrewError(
        'Workers would get more permissions than you have, or you chose theirs. Ask the person to run it.',
        'failed',
      );
    // An unknown client is refused before any worktree is made.
    if (!noAgent) clientsFor(project, crewing);

    const isReady = (task: Task) =>
      task.record.approved && task.record.status === 'approved' && !needsApprovalAgain(task);
    let chosen = all ? listTasks(context).tasks.filter(isReady) : [];
    for (const name of names) chosen.push(await runnable(find(name), context));
    chosen = [...new Map(chosen.map((task) => [task.id, task])).values()];
    if (caller.kind !== 'person' && chosen[0])
      await requireChosenClients(chosen[0], [crewing.client, crewing.reviewClient]);
    const { tasks } = listTasks(context);
    const starting = startable(chosen, tasks, all ? context.config.parallelTasks : Infinity);
    const held = chosen.filter((task) => !starting.includes(task));
    const holds = held.map((task) => sentence(`Task ${task.id} ${reasonToWait(task, tasks) ?? 'waits for its turn'}`));
    if (noAgent && starting.length === 0 && held.length > 0) throw new CrewError(holds.join(' '), 'failed');

    const staffing = noAgent ? {} : { crewing };
    const failures: unknown[] = [];
    // A task that cannot be prepared does not stop the others.
    for (const task of starting)
      await dispatch(task, caller.name, progress, staffing).catch((error) => failures.push(error));
    if (failures.length === 1 && chosen.length === 1) throw failures[0];
    for (const task of noAgent ? [] : held) advance(reload(task), 'queue', caller.name, staffing);
    const ids = chosen.map(({ id }) => id);
    const workers = noAgent || ids.length === 0 ? {} : await driveTasks(context, ids, 'renew');
    const value = chosen.map(({ id, terms: { branch } }) => ({
      task: id,
      branch,
      worktree: checkoutOf(project, branch)?.dir ?? null,
      member: workers[id] ?? null,
    }));
    const blocked = starting
      .map(({ id }) => find(id).record)
      .filter(({ blocked }) => blocked)
      .map(({ id, blocked }) => `Task ${id} is blocked: ${blocked!.reason}`);
    const rows = value.map(({ task, worktree, member }) =>
      worktree ? `Task ${task}: ${worktree}${member ? `, with ${member}` : ''}\n` : '',
    );
    const problems = [...holds, ...blocked, ...failures.map(messageOf)];
    return {
      value,
      out: rows.join(''),
      note: chosen.length > 0 ? problems.join('\n') : 'No approved task is waiting to start.',
      exitCode: blocked.length + failures.length > 0 || held.some(planHold) ? EXIT.failed : 0,
    };
  },
});

/** An agent may not send the code to a vendor that is neither on the approval card nor in the crew already. */
async function requireChosenClients(task: Task, named: (string | undefined)[]): Promise<void> {
  if (!named.some(Boolean)) return;
  const inUse = (await membersOf(task.project)).map(({ client }) => client);
  const known = [...Object.values((await clientsOf(task)) ?? {}), ...inUse, BY_PERSON, BY_WORKERS_CLIENT];
  const other = named.find((client) => client && !known.includes(client.toLowerCase()));
  if (other)
    throw new CrewError(
      `The person has not chosen ${other} for this work. Name no client, or ask them to run it.`,
      'failed',
    );
}

/** Anyone can write `approved` in a file, so the person is shown such a task first. */
async function runnable(task: Task, { caller }: TaskContext): Promise<Task> {
  requireStage(task, 'dispatch');
  requireCurrentApproval(task);
  const unsettled = planHold(task);
  if (unsettled) throw new CrewError(`${sentence(`Task ${task.id} ${unsettled}`)} See: crew plan ${task.id}`, 'failed');
  if (task.record.approved) return task;
  const proposed = proposal(task);
  if (caller.kind !== 'person' || !hasTerminal())
    throw new CrewError(
      `The person has not approved task ${task.id}: a status in its file does not count. To approve it: crew approve ${task.id}`,
      'failed',
    );
  await confirmOnCard(proposed, `Approve task ${task.id}, and run it?`);
  return approve(task, caller.name);
}
