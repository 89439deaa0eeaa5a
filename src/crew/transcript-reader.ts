import { createReadStream, statSync } from 'node:fs';
import { attempt } from '../base/attempt.ts';
import type { Adapter } from '../clients/adapter.ts';
import { addTokens, NO_TOKENS, type Tokens } from '../protocol/cost.ts';

/** Counts the tokens of one conversation and of its subagents, reading each line once. */
export class TranscriptReader {
  readonly #offsets = new Map<string, number>();
  /** One map for all files, since a subagent's transcript may begin with a copy of the conversation. */
  readonly #records = new Map<string, Tokens>();

  constructor(
    private readonly path: string,
    private readonly adapter: Adapter,
  ) {}

  /** Undefined while the client has recorded no tokens. */
  async read(): Promise<Tokens | undefined> {
    for (const path of [this.path, ...(this.adapter.subagentTranscripts?.(this.path) ?? [])]) await this.#readOn(path);
    return this.#records.size > 0 ? [...this.#records.values()].reduce(addTokens, NO_TOKENS) : undefined;
  }

  async #readOn(path: string): Promise<void> {
    const stats = statSync(path, { throwIfNoEntry: false });
    const known = this.#offsets.get(path) ?? 0;
    if (!stats?.isFile() || stats.size === known) return;
    // A client may write its file anew.
    let offset = known < stats.size ? known : 0;
    let partial: Buffer[] = [];
    for await (const block of createReadStream(path, { start: offset }) as AsyncIterable<Buffer>) {
      const end = block.lastIndexOf('\n') + 1;
      if (end > 0) {
        const lines = Buffer.concat([...partial, block.subarray(0, end)]);
        offset += lines.length;
        for (const line of lines.toString().split('\n')) this.#take(line, path);
        partial = [];
      }
      partial.push(block.subarray(end));
    }
    this.#offsets.set(path, offset);
  }

  #take(line: string, path: string): void {
    if (!/usage|tokens/.test(line)) return;
    // The client may have left a line unfinished.
    const record = attempt(() => this.adapter.usageIn?.(JSON.parse(line)));
    if (record) this.#records.set(record.key ?? path, { ...NO_TOKENS, ...record.tokens });
  }
}
