import { log } from '../../base/log.ts';
import type { MessageQueue } from '../mail/message-queue.ts';
import type { Member } from '../member.ts';

/** With its header, this message fits one row of 80 columns. Simple patterns for an input box rely on that. */
const GO_ON = 'Your limit should be over. Go on where you left off.';

/** Tells a member to go on when its limit is over. The message is withdrawn if the member moves on before it is typed. */
export function goOnAfterLimits(member: Member, mail: MessageQueue): void {
  const queued = () =>
    [...mail.mailbox.openFor(member.name)].find(
      ({ id, status }) => id === member.notes.get('go on') && status === 'queued',
    );
  const on = (event: 'limitOver' | 'movedOn', step: () => void) =>
    member.on(event, () => {
      try {
        step();
      } catch (error) {
        // The journal cannot be written. The member's state must change all the same.
        log(error);
      }
    });
  on('limitOver', () => {
    if (!queued()) member.notes.set('go on', mail.notify(member.name, GO_ON)?.id);
  });
  on('movedOn', () => {
    const message = queued();
    if (message) mail.mailbox.advance(message, 'cancelled', `${member.name} went on without it`);
  });
}
