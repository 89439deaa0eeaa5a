import { membersOf } from '../../project/ask-server.ts';
import { CrewError } from '../../protocol/errors.ts';
import { name, task } from '../../protocol/params.ts';
import { reviewerName } from '../../protocol/tasks.ts';
import { retry } from '../steps.ts';
import { reload, workerOf } from '../task.ts';
import { advance, requireStage } from '../transitions.ts';
import { clientsFor } from './shared/clients.ts';
import { taskCommand } from './shared/context.ts';
import { continueTask, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Give a task to another client: its review while one is open, else its building',
  topic: 'Tasks',
  params: { task, client: { ...name, help: 'The client' } },
  examples: ['crew reassign 7 codex'],
  personOnly: true,
  doing: 'Handing the task over',

  async run({ task: name, client }, { find, caller }) {
    const task = find(name);
    requireStage(task, 'reassign');
    const { status, crewing, reviewing, verdict } = task.record;
    const isReview = status === 'review' || (status === 'blocked' && reviewing && !verdict);
    const choice = isReview ? { reviewClient: client.toLowerCase() } : { client: client.toLowerCase() };
    const holderName = isReview ? reviewerName(task.id, task.record.rounds) : workerOf(task);
    const holder = (await membersOf(task.project)).find(({ name }) => name === holderName);
    if (holder?.client === client.toLowerCase()) throw new CrewError(`${holder.name} is on ${holder.client} already.`);
    if (holder && !holder.task)
      throw new CrewError(`${holder.name} is no agent, and holds the task's worktree. Release it first.`);
    clientsFor(task.project, { client: crewing?.client, ...choice });
    const given = advance(reload(task), 'reassign', caller.name, { crewing: { ...crewing, ...choice } });
    const freed = status === 'blocked' ? retry(given, undefined, caller.name) : given;
    return reportStatus(
      await continueTask(freed, 'renew'),
      `Its ${isReview ? 'reviewer' : 'worker'} is now ${client}.`,
    );
  },
});
