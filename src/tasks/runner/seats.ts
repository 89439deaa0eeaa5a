import type { MessageQueue } from '../../crew/mail/message-queue.ts';
import type { Member } from '../../crew/member.ts';
import type { Members } from '../../crew/members.ts';
import type { Seat } from './next-step.ts';
import { StateTimer } from './state-timer.ts';

/** A member that the person has typed to this recently is not reminded, since the person is steering it. */
const STEERING_MS = 120_000;

/** What a member owes. A new `key` starts its reminders afresh. */
export interface Duty {
  name: string;
  key: string;
  nudgeSeconds: number;
  /** How long one turn may take. A new `key` starts that time afresh. */
  deadline?: { key: string; seconds: number };
}

/** Tells `nextStep` how members stand with their duties. */
export class Seats {
  readonly #members: Members;
  readonly #mail: MessageQueue;
  readonly #reminders = new WeakMap<Member, { key: string; sent: number }>();
  readonly #idleTime = new StateTimer();
  readonly #turnTime = new StateTimer();

  constructor(members: Members, mail: MessageQueue) {
    this.#members = members;
    this.#mail = mail;
  }

  describe(duty: Duty): Omit<Seat, 'isBriefed'> {
    const { name, deadline } = duty;
    const member = this.#members.find(name);
    if (!member) return { member: this.#members.roster.find(name) ? 'stopped' : 'absent', isReceiving: false };
    const isReceiving = this.#mail.isDelivering(member);
    return {
      member: member.state,
      isReceiving,
      reminder: member.state === 'idle' && !isReceiving ? this.#reminderOf(member, duty) : undefined,
      deadlineInMs: deadline && deadline.seconds * 1000 - this.#turnTime.lengthOf(member, deadline.key),
    };
  }

  remind({ name, key }: Duty, text: string): void {
    const member = this.#members.get(name);
    this.#reminders.set(member, { key, sent: this.#sentTo(member, key) + 1 });
    this.#mail.notify(name, text);
  }

  #reminderOf(member: Member, { key, nudgeSeconds }: Duty): Seat['reminder'] {
    const patience = nudgeSeconds * 1000;
    const sinceTyping = performance.now() - member.pane.guard.lastInputAt;
    const left = Math.max(patience - this.#idleTime.lengthOf(member, key), STEERING_MS - sinceTyping);
    return { dueInMs: left > 0 ? Math.min(left, patience) + 1 : 0, sent: this.#sentTo(member, key) };
  }

  #sentTo(member: Member, key: string): number {
    const known = this.#reminders.get(member);
    return known?.key === key ? known.sent : 0;
  }
}
