import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { log } from '../base/log.ts';
import { Stored } from '../base/stored.ts';
import { BUILT_IN } from '../clients/registry.ts';
import { addTokens, type Cost, NO_TOKENS, type Tokens } from '../protocol/cost.ts';
import type { Member } from './member.ts';
import type { Members } from './members.ts';
import type { RosterEntry } from './roster.ts';
import { TranscriptReader } from './transcript-reader.ts';

export const tokensSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  usd: z.nullable(z.number()),
});
const spendingSchema = z.object({
  member: z.string(),
  client: z.string(),
  task: z.optional(z.string()),
  run: z.optional(z.string()),
  tokens: tokensSchema,
  partial: z.optional(z.boolean()),
});
type Spending = z.infer<typeof spendingSchema>;
/** By transcript, so that a conversation that is read again is not counted again. Without one, by member. */
const schema = z.record(z.string(), spendingSchema);

/** Tokens by member, from the clients' own transcripts. crew estimates nothing, and says where it knows only a part. */
export class Usage extends EventEmitter<{ change: []; rest: [] }> {
  readonly #file: Stored<z.infer<typeof schema>>;
  /** By a member's name, and then by transcript: a conversation that was cleared may still have subagents at work. */
  readonly #readers = new Map<string, Map<string, TranscriptReader>>();
  #waiting = 0;
  #last: Promise<void> = Promise.resolve();

  constructor(
    stateDir: string,
    private readonly members: Members,
  ) {
    super();
    this.#file = new Stored(join(stateDir, 'usage.json'), schema, {});
    members.on('joined', (member) => this.#follow(member));
    members.on('ended', (entry, wasInTurn) =>
      this.#inOrder(async () => {
        await this.#read(entry, wasInTurn);
        this.#readers.delete(entry.name);
      }),
    );
  }

  get costs(): Cost[] {
    const costs = new Map<string, Cost>();
    for (const spending of Object.values(this.#file.value)) {
      const { member, client, task = null, run = null, tokens, partial = false } = spending;
      const key = `${member} ${client}`;
      const before = costs.get(key);
      const sum = addTokens(before ?? NO_TOKENS, tokens);
      costs.set(key, { member, client, task, run, ...sum, partial: before?.partial || partial });
    }
    return [...costs.values()];
  }

  /** The server must not end before what it reads is stored. */
  get isBusy(): boolean {
    return this.#waiting > 0;
  }

  get total(): Tokens {
    return this.costs.reduce<Tokens>(addTokens, NO_TOKENS);
  }

  /** Reads what the transcripts have gained. Resolves when that and all earlier reading is done. */
  update(entries: readonly RosterEntry[] = this.members.roster.entries): Promise<void> {
    for (const entry of entries) this.#inOrder(() => this.#read(entry, false));
    return this.#last;
  }

  #follow(member: Member): void {
    let wasInTurn = false;
    member.on('change', () => {
      const { state, entry, adapter, info } = member;
      const isInTurn = state === 'working';
      const isCutOff = wasInTurn && state === 'exited';
      // A short turn shows only by how it ended.
      const hasNoRecord = !adapter.usageIn && adapter.kind !== 'shell' && (isInTurn || info.outcome !== null);
      wasInTurn = isInTurn;
      if (!isInTurn || hasNoRecord) this.#inOrder(() => this.#read(entry, isCutOff || hasNoRecord));
    });
  }

  #inOrder(work: () => Promise<void>): void {
    this.#waiting++;
    this.#last = this.#last
      .then(work)
      .catch(log)
      .then(() => void (--this.#waiting === 0 && this.emit('rest')));
  }

  /** `isPartial` says that the member has spent tokens that no transcript has. */
  async #read(entry: RosterEntry, isPartial: boolean): Promise<void> {
    const { name, client, transcript } = entry;
    const adapter = BUILT_IN.find((known) => known.name === client && known.usageIn);
    const readers = this.#readers.get(name) ?? new Map<string, TranscriptReader>();
    this.#readers.set(name, readers);
    if (adapter && transcript && !readers.has(transcript))
      readers.set(transcript, new TranscriptReader(transcript, adapter));
    for (const [path, reader] of readers) {
      const tokens = await reader.read();
      if (tokens) this.#note(path, entry, { tokens });
    }
    if (isPartial) this.#note(`${name} ${client}`, entry, { tokens: NO_TOKENS, partial: true });
  }

  #note(key: string, { name, client, task, run }: RosterEntry, spent: Pick<Spending, 'tokens' | 'partial'>): void {
    const spending = { ...this.#file.value[key], member: name, client, task, run, ...spent };
    if (JSON.stringify(spending) === JSON.stringify(this.#file.value[key])) return;
    this.#file.save({ ...this.#file.value, [key]: spending });
    this.emit('change');
  }
}
