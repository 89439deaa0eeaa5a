// The time in which no viewer is attached. It is kept on disk, so that a later server can say what happened.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { log } from '../../base/log.ts';
import { Stored } from '../../base/stored.ts';
import { tokensSchema } from '../../crew/usage.ts';
import { gapsIn, type Tokens, totalOf } from '../../protocol/cost.ts';
import type { Digest } from '../../protocol/digest.ts';
import type { CrewEvent } from '../../protocol/events.ts';
import type { AttentionParts } from '../parts.ts';

const schema = z.object({
  /** How things stood when the last viewer left. Absent while one is attached. */
  left: z.optional(z.object({ at: z.number(), spent: tokensSchema, needs: z.array(z.string()) })),
  /** The last absence that has ended. */
  last: z.optional(z.object({ since: z.number(), until: z.number(), cost: tokensSchema })),
});
type Value = z.infer<typeof schema>;
type Period = NonNullable<Value['last']>;

export class Absence {
  readonly #file: Stored<Value>;

  constructor(private readonly app: AttentionParts) {
    this.#file = new Stored(join(app.project.stateDir, 'away.json'), schema, {}, { isDisposable: true });
    // The crew is new, or its last server died while a viewer was attached.
    if (!this.#file.value.left) this.begin();
  }

  /** The present absence. The previous absence, if a viewer is attached or has just left and nothing has happened. */
  get digest(): Digest {
    const { left, last } = this.#file.value;
    if (!left) return this.#digestOf(last ?? this.#period);
    const digest = this.#digestOf(this.#period);
    return last && !this.#isLong(digest) && !hasNews(digest, left.needs) ? this.#digestOf(last) : digest;
  }

  begin(): void {
    const { usage, members } = this.app;
    const left = { at: Date.now(), spent: usage.total, needs: this.app.needs.map(({ id }) => id) };
    this.#save({ left });
    // Turns under way have spent tokens that are not counted yet.
    usage.update(members.all.map(({ entry }) => entry)).then(() => {
      const isBehind = JSON.stringify(usage.total) !== JSON.stringify(left.spent);
      if (isBehind && this.#file.value.left === left) this.#save({ left: { ...left, spent: usage.total } });
    });
  }

  /** Returns the digest, if the person was away for long enough and something happened. */
  end(): Digest | undefined {
    const { left, last } = this.#file.value;
    const period = this.#period;
    const isLong = this.#isLong(period);
    // A short absence, such as a visit to another crew, must not replace the digest of a long absence.
    this.#save({ left: undefined, last: !isLong && last && this.#isLong(last) ? last : period });
    const digest = isLong ? this.#digestOf(period) : undefined;
    return left && digest && hasNews(digest, left.needs) ? digest : undefined;
  }

  /** From the last viewer's leaving until now. */
  get #period(): Period {
    const { total } = this.app.usage;
    const until = Date.now();
    const { at = until, spent = total } = this.#file.value.left ?? {};
    return { since: at, until, cost: spentBetween(spent, total) };
  }

  #isLong({ since, until }: Period): boolean {
    return until - since >= this.app.settings.current.awayMinutes * 60_000;
  }

  #digestOf({ since, until, cost }: Period): Digest {
    const { eventLog, needs, usage } = this.app;
    const events = eventLog.between(since, until);
    const active = new Set(events.map(({ member }) => member));
    const gaps = gapsIn(usage.costs.filter(({ member }) => active.has(member)));
    return { since, until, ...finishedIn(events), needs, cost: { ...cost, ...gaps } };
  }

  #save(change: Value): void {
    try {
      this.#file.save({ ...this.#file.value, ...change });
    } catch (error) {
      // A full disk must not keep the person from attaching or detaching.
      log(error);
    }
  }
}

/** The turns and tasks that finished in these events, without tasks that were later sent back or undone. */
function finishedIn(events: CrewEvent[]): Pick<Digest, 'turns' | 'tasks'> {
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

function spentBetween(before: Tokens, after: Tokens): Tokens {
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
function hasNews({ turns, tasks, cost, needs }: Digest, oldNeeds: string[]): boolean {
  const isNew = needs.some(({ id, kind }) => kind !== 'stopped' && !oldNeeds.includes(id));
  return isNew || turns.length + tasks.length + totalOf(cost) > 0;
}
