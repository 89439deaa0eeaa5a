import { EventEmitter } from 'node:events';
import { LIMITS } from '../../protocol/limits.ts';

const WINDOW_MS = LIMITS.loopMinutes * 60_000;

interface Exchange {
  lastSender: string;
  /** When the direction changed. */
  replies: number[];
}

/** Notices two agents that answer each other on and on, and holds their mail until the person lets it go. */
export class Loops extends EventEmitter<{ change: [] }> {
  /** By pair, the time at which it was paused. */
  readonly paused = new Map<string, number>();
  readonly #exchanges = new Map<string, Exchange>();

  note(from: string, to: string, now = Date.now()): void {
    for (const [pair, { replies }] of this.#exchanges)
      if (now - replies.at(-1)! > WINDOW_MS) this.#exchanges.delete(pair);
    const pair = pairOf(from, to);
    const last = this.#exchanges.get(pair);
    if (last?.lastSender === from && from !== to) return;
    const replies = [...(last?.replies ?? []).filter((time) => now - time < WINDOW_MS), now];
    this.#exchanges.set(pair, { lastSender: from, replies });
    if (replies.length <= LIMITS.loopReplies || this.paused.has(pair)) return;
    this.paused.set(pair, now);
    this.emit('change');
  }

  holds({ from, to }: { from: string; to: string }): boolean {
    return this.paused.size > 0 && this.paused.has(pairOf(from, to));
  }

  resume(pair: string): void {
    this.#exchanges.delete(pair);
    if (this.paused.delete(pair)) this.emit('change');
  }

  /** A member has gone, and its loops with it. */
  forget(name: string): void {
    for (const pair of this.paused.keys()) if (pair.split(' ⇄ ').includes(name)) this.resume(pair);
  }
}

function pairOf(a: string, b: string): string {
  return [a, b].sort().join(' ⇄ ');
}
