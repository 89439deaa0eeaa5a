import { EventEmitter } from 'node:events';
import { LIMITS } from '../../protocol/limits.ts';

const WINDOW_MS = LIMITS.loopMinutes * 60_000;

interface Edge {
  from: string;
  to: string;
  at: number;
}

/** Holds the mail of agents that keep answering each other, in a pair or a ring, until the person resumes it. */
export class Loops extends EventEmitter<{ change: [] }> {
  /** By pair, the time at which it was paused. */
  readonly paused = new Map<string, number>();
  /** By pair, when one of the two sent a reply. */
  readonly #replies = new Map<string, number[]>();
  /** The last message in each direction, oldest first. */
  #edges: Edge[] = [];

  note(from: string, to: string, now = performance.now()): void {
    const isRecent = (time: number) => now - time < WINDOW_MS;
    for (const [pair, times] of this.#replies) if (!isRecent(times.at(-1)!)) this.#replies.delete(pair);
    const last = this.#edges.findIndex((edge) => edge.from === from && edge.to === to);
    // The message is a reply if mail has come back from the recipient since the last one, directly or through others.
    const heard = new Set([to]);
    for (const edge of this.#edges.slice(last + 1)) if (heard.has(edge.from)) heard.add(edge.to);
    this.#edges = [...this.#edges.filter(({ at }, index) => index !== last && isRecent(at)), { from, to, at: now }];
    if (last >= 0 && !heard.has(from)) return;

    const pair = pairOf(from, to);
    const replies = [...(this.#replies.get(pair) ?? []).filter(isRecent), now];
    this.#replies.set(pair, replies);
    if (replies.length <= LIMITS.loopReplies || this.paused.has(pair)) return;
    this.paused.set(pair, Date.now());
    this.emit('change');
  }

  holds({ from, to }: { from: string; to: string }): boolean {
    return this.paused.has(pairOf(from, to));
  }

  resume(pair: string): void {
    this.#replies.delete(pair);
    if (this.paused.delete(pair)) this.emit('change');
  }

  /** Ends the pauses of a member that has left. */
  forget(name: string): void {
    for (const pair of this.paused.keys()) if (pair.split(' ⇄ ').includes(name)) this.resume(pair);
  }
}

function pairOf(a: string, b: string): string {
  return [a, b].sort().join(' ⇄ ');
}
