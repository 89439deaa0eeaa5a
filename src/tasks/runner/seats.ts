import type { MessageQueue } from '../../crew/mail/message-queue.ts';
import { LASTING, type Member } from '../../crew/member.ts';
import type { Members } from '../../crew/members.ts';
import type { Requests } from '../../crew/requests.ts';
import type { Seat } from './next-step.ts';

/** A member that the person has typed to this recently is not reminded, since the person is steering it. */
const STEERING_MS = 120_000;
const REMINDERS = `${LASTING}reminders`;

/** What a member is expected to deliver. A new `key` resets its count of reminders. */
interface Duty {
  name: string;
  key: string;
  nudgeSeconds: number;
  /** How long one turn may take. A new `key` starts that time afresh. */
  deadline?: { key: string; seconds: number };
}

/** Describes members for `nextStep`, and counts the reminders that each has had. */
export class Seats {
  readonly #idleTime = new StateTimer();
  readonly #turnTime = new StateTimer();

  constructor(
    private readonly members: Members,
    private readonly mail: MessageQueue,
    private readonly requests: Requests,
  ) {}

  describe(duty: Duty): Omit<Seat, 'isBriefed'> {
    const { name, deadline } = duty;
    const member = this.members.find(name);
    if (!member) return { member: this.members.roster.find(name) ? 'stopped' : 'absent', isReceiving: false };
    const isReceiving = this.mail.isDelivering(member);
    // A member is not blamed for a brief that never reached it. That message is in Needs you.
    const isIdle = ['idle', 'asleep'].includes(member.state) && !isReceiving && !this.mail.hasLostNotice(member.name);
    const isAsking = this.requests.all.some(({ actor }) => actor.name === member.name);
    return {
      member: member.state,
      isReceiving,
      reminder: isIdle && !isAsking ? this.#reminderOf(member, duty) : undefined,
      deadlineInMs: deadline && deadline.seconds * 1000 - this.#turnTime.lengthOf(member, deadline.key),
    };
  }

  remind({ name, key }: Duty, text: string): void {
    const member = this.members.get(name);
    member.notes.set(REMINDERS, { key, sent: this.#sentTo(member, key) + 1 });
    this.mail.notify(name, text);
  }

  #reminderOf(member: Member, { key, nudgeSeconds }: Duty): Seat['reminder'] {
    const patience = nudgeSeconds * 1000;
    const sinceTyping = performance.now() - member.pane.lastInputAt;
    const left = Math.max(patience - this.#idleTime.lengthOf(member, key), STEERING_MS - sinceTyping);
    return { dueInMs: left > 0 ? Math.min(left, patience) + 1 : 0, sent: this.#sentTo(member, key) };
  }

  #sentTo(member: Member, key: string): number {
    const known = member.notes.get<{ key: string; sent: number }>(REMINDERS);
    return known?.key === key ? known.sent : 0;
  }
}

/** Times how long members stay in one state with one duty. */
class StateTimer {
  readonly #begun = new WeakMap<Member, { duty: string; at: number }>();

  /** Milliseconds since the member's state changed, or since it was first seen with this duty if that is later. */
  lengthOf(member: Member, duty: string): number {
    const known = this.#begun.get(member);
    const at = known?.duty === duty ? known.at : performance.now();
    this.#begun.set(member, { duty, at });
    return Math.min(member.msInState, performance.now() - at);
  }
}
