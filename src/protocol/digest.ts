import { describeDollars, describeTokens, type Total } from './cost.ts';
import type { Need } from './snapshot.ts';
import { formatAge, plural } from './text.ts';

/** What happened while no viewer was attached. Times are in milliseconds since 1970. */
export interface Digest {
  since: number;
  until: number;
  /** Turns that ended, by member. */
  turns: { member: string; done: number; failed: number }[];
  tasks: { id: string; title: string; outcome: 'ready to merge' | 'merged' }[];
  /** What waits now. */
  needs: Need[];
  cost: Total;
}

/** `2h`, or `under a minute`. */
export function describeLength({ since, until }: Digest): string {
  return until - since < 60_000 ? 'under a minute' : formatAge(until - since);
}

/** `3 turns, 1 failed`. */
export function describeTurns({ done, failed }: Digest['turns'][number]): string {
  return `${plural(done + failed, 'turn')}${failed > 0 ? `, ${failed} failed` : ''}`;
}

/** `412k tokens · $1.20`, or nothing when no client recorded any. */
export function describeCost({ cost }: Digest): string {
  return [describeTokens(cost), describeDollars(cost)].filter(Boolean).join(' · ');
}
