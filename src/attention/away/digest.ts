import { type Tokens, totalOf } from '../../protocol/cost.ts';
import type { Digest } from '../../protocol/digest.ts';
import type { CrewEvent } from '../../protocol/events.ts';

/** The turns and tasks that finished in these events, without tasks that were later sent back or undone. */
export function finishedIn(events: CrewEvent[]): Pick<Digest, 'turns' | 'tasks'> {
  const turns = new Map<string, Digest['turns'][number]>();
  const tasks = new Map<string, Digest['tasks'][number]>();
  for (const { type, member, ...event } of events) {
    if (type === 'turn') {
      const counts = turns.get(member) ?? { member, done: 0, failed: 0 };
      counts[event.outcome === 'failed' ? 'failed' : 'done']++;
      turns.set(member, counts);
    } else if (type === 'task') {
      const id = String(event.id);
      const outcome = event.merged ? 'merged' : event.waitsFor === 'merge' && 'ready to merge';
      if (outcome) tasks.set(id, { id, title: String(event.title), outcome });
      else tasks.delete(id);
    }
  }
  return { turns: [...turns.values()], tasks: [...tasks.values()] };
}

export function spentBetween(before: Tokens, after: Tokens): Tokens {
  // A total can fall, since a client may shorten its own usage record.
  const gain = (kind: keyof Tokens) => Math.max(0, (after[kind] ?? 0) - (before[kind] ?? 0));
  return {
    input: gain('input'),
    output: gain('output'),
    cacheRead: gain('cacheRead'),
    cacheWrite: gain('cacheWrite'),
    usd: gain('usd') || null,
  };
}

/** `oldNeeds` are the ids of the needs from before the person left. A stopped crew is never news to the person. */
export function hasNews({ turns, tasks, cost, needs }: Digest, oldNeeds: string[]): boolean {
  const isNew = needs.some(({ id, kind }) => kind !== 'stopped' && !oldNeeds.includes(id));
  return isNew || turns.length + tasks.length + totalOf(cost) > 0;
}
