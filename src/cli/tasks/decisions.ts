import { confirm } from '../../base/prompt.ts';
import { membersOf } from '../../project/ask-server.ts';
import { CrewError } from '../../protocol/errors.ts';
import { reviewerName } from '../../protocol/tasks.ts';
import { plainText } from '../../protocol/text.ts';
import { approve, proposal } from '../../tasks/approval.ts';
import { Outdated } from '../../tasks/ledger.ts';
import { hasOpenPull } from '../../tasks/pulls/sync.ts';
import { drop, prove, reply, retry } from '../../tasks/steps.ts';
import { workerOf } from '../../tasks/task.ts';
import { advance, requireStage } from '../../tasks/transitions.ts';
import { describeUnaccepted, openDemands } from '../../tasks/trust.ts';
import type { TaskHandlers } from './context.ts';
import { carryOn, dismiss, drive } from './crewing.ts';
import { reportStatus, requireSeen, summaryOf } from './report.ts';

/** The person's decisions on a task that is under way. */
export const decisionHandlers = {
  async approve({ task: name, yes, seen }, { find, caller }) {
    const task = find(name);
    const proposed = proposal(task);
    requireSeen(task, seen);
    await confirm(`Approve task ${task.id}?`, yes, yes ? '' : await summaryOf(proposed));
    const approved = approve(task, caller.name);
    const [open] = openDemands(approved);
    return { ...reportStatus(approved), note: open && describeUnaccepted(open.value) };
  },

  async reply({ task: name, message = '', grant = false, seen }, { find, caller }) {
    const task = find(name);
    requireSeen(task, seen);
    return reportStatus(await carryOn(reply(task, plainText(message).trim(), grant, caller.name)));
  },

  prove: ({ task, env }, { find, caller }) => reportStatus(prove(find(task), env, caller.name)),

  async reassign({ task: name, client }, { find, caller }) {
    const task = find(name);
    requireStage(task, 'reassign');
    const { status, crewing, reviewing, verdict } = task.record;
    const choice =
      status === 'review' || (status === 'blocked' && reviewing && !verdict)
        ? { reviewClient: client.toLowerCase() }
        : { client: client.toLowerCase() };
    const members = await membersOf(task.project);
    const holder = members.find(
      ({ name }) => name === ('client' in choice ? workerOf(task) : reviewerName(task.id, task.record.rounds)),
    );
    if (holder?.client === client.toLowerCase()) throw new CrewError(`${holder.name} is on ${holder.client} already.`);
    if (holder && !holder.task)
      throw new CrewError(`${holder.name} is no agent, and holds the task's worktree. Release it first.`);
    await drive(task, { check: true, client: crewing?.client, ...choice });
    const given = advance(find(task.id), 'reassign', caller.name, { crewing: { ...crewing, ...choice } });
    const freed = status === 'blocked' ? retry(given, undefined, caller.name) : given;
    return reportStatus(await carryOn(freed), `Its ${'client' in choice ? 'worker' : 'reviewer'} is now ${client}.`);
  },

  retry: async ({ task, rounds }, { find, caller }) =>
    reportStatus(await carryOn(retry(find(task), rounds, caller.name))),

  async drop({ task: name, yes }, { find, caller }) {
    const task = find(name);
    requireStage(task, 'drop');
    await confirm(`Drop task ${task.id}? Its branch and any edits are kept.`, yes);
    const dropped = despiteChanges(() => drop(find(task.id), caller.name));
    const pull = hasOpenPull(task) ? `${task.record.pull!.url} is still open. ` : '';
    return reportStatus(dropped, pull + (await dismiss(dropped)));
  },
} satisfies Partial<TaskHandlers>;

/** For a decision that holds whatever the runner has done to the task between its reading and its writing. */
function despiteChanges<T>(decide: () => T): T {
  try {
    return decide();
  } catch (error) {
    if (error instanceof Outdated) return despiteChanges(decide);
    throw error;
  }
}
