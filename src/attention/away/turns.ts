// Says when a member's turn ends, and whether the person began that turn.
import { EventEmitter } from 'node:events';
import type { Mailbox } from '../../crew/mail/mailbox.ts';
import type { Member } from '../../crew/member.ts';
import type { Members } from '../../crew/members.ts';
import { PERSON } from '../../protocol/members.ts';

interface Turn {
  member: string;
  outcome: 'done' | 'failed';
  /** The person typed the turn's prompt, or sent a message that the member received in the turn. */
  byPerson: boolean;
}

export class Turns extends EventEmitter<{ ended: [Turn] }> {
  readonly #prompted = new WeakSet<Member>();

  constructor(members: Members, mailbox: Mailbox) {
    super();
    members.on('joined', (member) => this.#follow(member));
    mailbox.on('advanced', ({ from, to, status }) => {
      const member = status === 'submitting' && members.find(to);
      if (!member) return;
      if (from === PERSON.name) this.#prompted.add(member);
      else if (member.state === 'idle') this.#prompted.delete(member);
    });
  }

  #follow(member: Member): void {
    let isInTurn = false;
    // Input that leaves no draft was Enter, which sends a prompt unless it answers a dialog.
    member.pane.on('input', () => {
      if (!member.pane.guard.isDialogOpen() && !member.pane.guard.hasDraft) this.#prompted.add(member);
    });
    member.on('change', () => {
      const { name, state, outcome } = member.info;
      isInTurn ||= state === 'working';
      if (!isInTurn || state !== 'idle') return;
      isInTurn = false;
      // A client that is read from its screen gives no outcome.
      this.emit('ended', { member: name, outcome: outcome ?? 'done', byPerson: this.#prompted.delete(member) });
    });
  }
}
