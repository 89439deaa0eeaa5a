import { setTimeout as delay } from 'node:timers/promises';
import type { KeptMap } from '../../base/kept.ts';
import { CrewError } from '../../protocol/errors.ts';
import { TOO_MUCH_INPUT } from '../../pty/host/messages.ts';
import type { Typing } from '../../pty/types.ts';
import { holdOn } from '../mail/readiness.ts';
import type { Member } from '../member.ts';
import { nameKey } from '../names.ts';

const MAX_KEYS = 4096;
/** Clients take an Enter or a Tab that follows text at once for part of a paste. */
const BEFORE_ENTER_MS = 300;

/** What the person has typed for members that are asleep or still waking, by name. */
export class WaitingKeys {
  readonly #passing = new WeakSet<Member>();

  constructor(private readonly kept: KeptMap<Typing[]>) {}

  has(name: string): boolean {
    return this.#of(name).length > 0;
  }

  add(name: string, typing: Typing): void {
    if (this.#of(name).length >= MAX_KEYS) throw new CrewError(TOO_MUCH_INPUT, 'failed');
    this.kept.set(nameKey(name), [...this.#of(name), typing]);
  }

  forget(name: string): void {
    this.kept.delete(nameKey(name));
  }

  /** Types the keys once the member is ready, and none into a dialog. False if it was not ready. */
  async pass(member: Member): Promise<boolean> {
    const { name, pane } = member;
    if (!this.has(name) || member.isGone || member.state !== 'idle' || this.#passing.has(member)) return false;
    this.#passing.add(member);
    try {
      if (holdOn(member)?.reason === 'starting') return false;
      for (let [next] = this.#of(name); next; [next] = this.#of(name)) {
        if (next.type === 'key' && ['enter', 'tab'].includes(next.name)) await delay(BEFORE_ENTER_MS);
        if (member.isGone || member.isAsking) break;
        const rest = this.#of(name).slice(1);
        if (rest.length > 0) this.kept.set(nameKey(name), rest);
        else this.forget(name);
        await pane.type(next);
      }
      return true;
    } finally {
      this.#passing.delete(member);
    }
  }

  #of(name: string): Typing[] {
    return this.kept.get(nameKey(name)) ?? [];
  }
}
