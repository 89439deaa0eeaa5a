import type { Member } from '../../crew/member.ts';

/** Times how long members stay in one state with one duty. */
export class StateTimer {
  readonly #begun = new WeakMap<Member, { duty: string; at: number }>();

  /** Milliseconds since the member's state changed, or since it was first seen with this duty if that is later. */
  lengthOf(member: Member, duty: string): number {
    const known = this.#begun.get(member);
    const at = known?.duty === duty ? known.at : performance.now();
    this.#begun.set(member, { duty, at });
    return Math.min(member.msInState, performance.now() - at);
  }
}
