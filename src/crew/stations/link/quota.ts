// What a crew keeps in memory for one other station: the mail that waits, and the last message of each of its crews.
import { LIMITS } from '../../../protocol/limits.ts';
import { PERSON } from '../../../protocol/members.ts';
import { isFinal } from '../../../protocol/messages.ts';
import type { Mailbox, Message } from '../../mail/mailbox.ts';

/** Why this station can send no more to this recipient for now. */
export function quotaRefusal(mailbox: Mailbox, station: string, to: string): string | undefined {
  const waiting = mailFrom(mailbox, station).filter((message) => message.isFlagged || !isFinal(message));
  const isFull =
    to === PERSON.name
      ? waiting.filter((message) => message.to === to).length >= LIMITS.remoteWaitingForPerson
      : waiting.length >= LIMITS.remoteWaiting ||
        waiting.reduce((sum, { text }) => sum + text.length, 0) >= LIMITS.remoteWaitingBytes;
  return isFull ? `too much mail from ${station} is waiting` : undefined;
}

export function hasTooManyCrews(mailbox: Mailbox, station: string, key: string): boolean {
  if (mailbox.lastRemote('in', key)) return false;
  return new Set(mailFrom(mailbox, station).map(({ remote }) => remote!.crew)).size >= LIMITS.remoteCrews;
}

function mailFrom(mailbox: Mailbox, station: string): Message[] {
  const prefix = `${station}:`;
  return mailbox.all.filter(({ remote }) => remote?.way === 'in' && remote.crew.startsWith(prefix));
}
