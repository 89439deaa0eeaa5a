// The server's end of one relay. A request's file is renamed as it goes on, so any server can take it up from there.
import { closeSync, constants, openSync, renameSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { basename, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readPart } from '../../base/files.ts';
import { log } from '../../base/log.ts';
import type { Tool } from '../../protocol/command.ts';
import { codeOf } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { McpServer, refuseLongRequest } from './mcp-server.ts';
import { BELL } from './relay.ts';

/** `request` is untouched, and `begun` may have run. A `draft` is whole once its `begun` is gone. */
type Stage = 'request' | 'begun' | 'draft' | 'reply';

/** How much is read of each end of a request that is too long. */
const END_BYTES = 256;

export class Session {
  readonly #server: McpServer;

  /** Finishes what an earlier server left. `takeRequests` must follow at once, since it may cancel some of that. */
  constructor(
    private readonly dir: string,
    tools: () => Tool[],
    onListed: () => void,
  ) {
    this.#server = new McpServer(tools, onListed);
    const begun = this.#keysAt('begun');
    for (const key of this.#keysAt('draft')) if (!begun.includes(key)) this.#move(key, 'draft', 'reply');
    for (const key of begun) this.#answer(key, true).catch(logUnlessGone);
    ring(dir);
  }

  takeRequests(): void {
    for (const key of this.#keysAt('request')) {
      // The relay may still be writing it.
      if (readPart(this.#path(key, 'request'), -1, 1) !== '\n') continue;
      this.#move(key, 'request', 'begun');
      this.#answer(key, false).catch(logUnlessGone);
    }
  }

  /** Tells the client if its member's job, and so its tools, have changed. */
  refresh(): void {
    const notice = this.#server.refresh();
    if (!notice) return;
    // No request has round 0.
    const key = `0.${Date.now()}`;
    writeFileSync(this.#path(key, 'draft'), notice);
    this.#move(key, 'draft', 'reply');
    ring(this.dir);
  }

  close(): void {
    this.#server.close();
  }

  async #answer(key: string, isRepeat: boolean): Promise<void> {
    const path = this.#path(key, 'begun');
    const { size } = statSync(path);
    const reply =
      size > LIMITS.requestBytes
        ? refuseLongRequest(readPart(path, 0, END_BYTES), readPart(path, -END_BYTES, END_BYTES))
        : await this.#server.answer(readPart(path, 0, size), { callId: `${basename(this.dir)}.${key}`, isRepeat });
    if (reply) writeFileSync(this.#path(key, 'draft'), reply);
    rmSync(path);
    if (!reply) return;
    this.#move(key, 'draft', 'reply');
    ring(this.dir);
  }

  /** In the order of their arrival. */
  #keysAt(stage: Stage): string[] {
    const numbers = namesIn(this.dir).flatMap((name) => {
      const [round, number, suffix] = name.split('.');
      return suffix === stage ? [{ round: Number(round), number: Number(number) }] : [];
    });
    return numbers.sort((a, b) => a.round - b.round || a.number - b.number).map((it) => `${it.round}.${it.number}`);
  }

  #move(key: string, from: Stage, to: Stage): void {
    renameSync(this.#path(key, from), this.#path(key, to));
  }

  #path(key: string, stage: Stage): string {
    return join(this.dir, `${key}.${stage}`);
  }
}

/** Has a session's relay look for replies. False if that relay has died. */
export function ring(dir: string): boolean {
  try {
    const bell = openSync(join(dir, BELL), constants.O_WRONLY | constants.O_NONBLOCK);
    // A bell that is full has rung already.
    attempt(() => writeSync(bell, '\n'));
    closeSync(bell);
    return true;
  } catch (error) {
    return codeOf(error) !== 'ENXIO';
  }
}

/** A relay removes its folder when its client leaves, which may be at any moment. */
export function logUnlessGone(error: unknown): void {
  if (codeOf(error) !== 'ENOENT') log(error);
}
