// Says when a member's turn ends, and whether the person began that turn.
import { EventEmitter } from 'node:events';
import type { Mailbox } from '../../crew/mail/mailbox.ts';
import type { Member } from '../../crew/member.ts';
import type { Members } from '../../crew/members.ts';
import { PERSON } from '../../protocol/members.ts';

/** A member's note that the person began its turn. */
const PROMPTED = 'prompted';

interface Turn {
  member: string;
  outcome: 'done' | 'failed';
  /** The person typed the turn's prompt, or sent a message that the member received in the turn. */
  byPerson: boolean;
}

export class Turns extends EventEmitter<{ ended: [Turn] }> {
  constructor(members: Members, mailbox: Mailbox) {
    super();
    members.on('joined', (member) => this.#follow(member));
    mailbox.on('advanced', ({ from, to, status }) => {
      const member = status === 'submitting' && members.find(to);
      if (!member) return;
      if (from === PERSON.name) member.notes.set(PROMPTED, true);
      else if (member.state === 'idle') member.notes.delete(PROMPTED);
    });
  }

  #follow(member: Member): void {
    let isInTurn = Boolean(member.entry.isInTurn);
    // Input that leaves no draft was Enter, which sends a prompt unless it answers a dialog.
    member.pane.on('submit', () => {
      if (!member.isAsking) member.notes.set(PROMPTED, true);
    });
    member.on('change', () => {
      const { name, state, outcome } = member.info;
      isInTurn ||= state === 'working';
      if (!isInTurn || state !== 'idle') return;
      isInTurn = false;
      // A client that is read from its screen gives no outcome.
      this.emit('ended', { member: name, outcome: outcome ?? 'done', byPerson: member.notes.delete(PROMPTED) });
    });
  }
}
