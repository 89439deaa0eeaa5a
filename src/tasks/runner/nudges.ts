import type { Member } from '../../crew/member.ts';
import { StateTimer } from './state-timer.ts';

const NUDGES = 2;
/** A member that the person has typed to this recently is theirs to steer. */
const STEERING_MS = 120_000;

/** What a member owes: a name for it, and how long it may rest. */
interface Duty {
  key: string;
  seconds: number;
}

/** A member that is idle without having finished is reminded, and then the person is. */
export class Nudges {
  readonly #counts = new WeakMap<Member, { key: string; count: number }>();
  readonly #stateTimer = new StateTimer();

  /** What is due for a member that is idle now, or in how many milliseconds to look again. */
  next(member: Member, { key, seconds }: Duty): 'remind' | 'give up' | number {
    const known = this.#counts.get(member);
    const count = known?.key === key ? known.count : 0;
    const idleFor = this.#stateTimer.lengthOf(member, key);
    const wait = Math.max(seconds * 1000 - idleFor, STEERING_MS - (performance.now() - member.pane.guard.lastInputAt));
    if (wait > 0) return Math.min(wait, seconds * 1000) + 1;
    this.#counts.set(member, { key, count: count + 1 });
    return count < NUDGES ? 'remind' : 'give up';
  }
}
