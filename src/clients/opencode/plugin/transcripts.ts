import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tokens } from '../../../protocol/cost.ts';
import type { Part } from './api.ts';

/** opencode keeps its conversations in a database. These files have what was said in each, and what it cost. */
export class Transcripts {
  constructor(private readonly dir: string) {}

  /** Returns the path of the transcript. */
  addPrompt(session: string, text: string): string {
    return this.#append(session, { role: 'user', text });
  }

  /** Records a part of a message. Of a subagent's message, only the tokens are recorded. */
  addReply(session: string, { id, sessionID, type, text, time, tokens: used, cost }: Part): void {
    if (type === 'text' && time?.end && sessionID === session) this.#append(session, { role: 'assistant', text });
    if (!used) return;
    const { input, output, reasoning, cache } = used;
    // A model whose price is not known costs 0.
    const usd = cost || null;
    const tokens: Tokens = { input, output: output + reasoning, cacheRead: cache.read, cacheWrite: cache.write, usd };
    this.#append(session, { id, tokens });
  }

  #append(session: string, record: object): string {
    const path = join(this.dir, `${session}.jsonl`);
    appendFileSync(path, `${JSON.stringify(record)}\n`);
    return path;
  }
}
