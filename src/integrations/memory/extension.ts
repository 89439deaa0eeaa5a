// What the memory graph adds to the task loop.
import { relative } from 'node:path';
import { LEAD_NAME, nameKey } from '../../crew/names.ts';
import { asCaller, ask, membersOf } from '../../project/ask-server.ts';
import { messageOf } from '../../protocol/errors.ts';
import { RUNNER } from '../../protocol/members.ts';
import { type Deliveries, hasGoneWrong } from '../../protocol/messages.ts';
import { plural, sentence } from '../../protocol/text.ts';
import type { TaskExtension } from '../../tasks/extensions.ts';
import type { Task } from '../../tasks/task.ts';
import { addGraphContext } from './context.ts';
import { hasGraph } from './graph.ts';
import { proposalsOf } from './proposals.ts';
import { keepWrites } from './writes.ts';

export const memoryExtension: TaskExtension = {
  onDraft(task) {
    const { rows = [], note } = addGraphContext(task) ?? {};
    return rows.length > 0 ? `Its Graph context has ${plural(rows.length, 'note')} to check.` : note;
  },
  brief: ({ project, path }, reader) =>
    reader === 'worker' && hasGraph()
      ? `List any trap or decision worth remembering under "## Graph writes proposed" in ${relative(project.root, path)}.`
      : '',
  aroundRemoval: afterKeepingWrites,
};

/** Saves a merged task's proposed graph writes before `remove` deletes its worktree. Returns the remarks of both. */
async function afterKeepingWrites(task: Task, remove: () => Promise<string>): Promise<string> {
  if (!task.record.merged) return remove();
  const { texts, faults } = proposalsOf(task);
  const remarks: string[] = [];
  try {
    const count = texts.length > 0 ? await keepWrites(task.project, task.id, texts) : 0;
    if (count > 0 && hasGraph()) remarks.push(await announce(task, plural(count, 'write')));
  } catch (error) {
    faults.push(messageOf(error));
  }
  remarks.push(
    faults.length > 0
      ? `Its worktree stays, since not all of its proposed graph writes could be kept: ${faults.map(sentence).join(' ')} Then run: crew merge ${task.id}`
      : await remove(),
  );
  return remarks.filter(Boolean).join(' ');
}

async function announce(task: Task, writes: string): Promise<string> {
  // The writes are saved already. So if the lead cannot be told, the person is told, as when there is no lead.
  const lead = await tellLead(task, writes).catch(() => undefined);
  return lead
    ? `${lead} is asked to put ${writes} into the memory graph.`
    : `It proposes ${writes} for the memory graph. See: crew graph writes`;
}

/** Only points to the list. Quoted writes would seem to come from the person, and would remain once applied. */
async function tellLead({ project, id }: Task, writes: string): Promise<string | undefined> {
  const running = (await membersOf(project)).filter(({ state }) => state !== 'exited');
  const lead =
    running.find(({ role }) => role === 'coordinator') ?? running.find(({ name }) => nameKey(name) === LEAD_NAME);
  if (!lead) return undefined;
  const message = `Task ${id} is merged and proposes ${writes} for the memory graph, which only you write. Call the graph tool with what: writes, or run crew graph writes.`;
  const args = { target: lead.name, message, from: RUNNER.name };
  const answer = await ask<Deliveries>(project, asCaller({ op: 'message', args }));
  return answer!.result.deliveries.some(hasGoneWrong) ? undefined : lead.name;
}
