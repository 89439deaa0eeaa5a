import type { Operation } from '../declare.ts';
import { EXIT } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import {
  type Deliveries,
  type Delivery,
  describeStatus,
  hasGoneWrong,
  isFinal,
  type MessageInfo,
} from '../messages.ts';
import type { Outcome, Texts } from '../outcome.ts';
import { age, listing } from '../table.ts';
import { oneLine } from '../text.ts';
import { count, id, name, timeout } from './params.ts';

const letter = {
  target: { ...name, help: 'A member, [HOST:]CREW:MEMBER, several with commas, all, all-crews or all-stations' },
  message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, isPiped: true, help: 'The text' },
  file: { type: 'list', value: 'FILE', help: "Files to copy to the recipient's mail-board" },
  from: { type: 'string', value: 'LABEL', notForTools: true, help: 'A label shown beside the true sender' },
  wait: { type: 'boolean', help: 'Return at the final status of the delivery' },
  timeout: { ...timeout, help: 'Wait, but only this long; the message stays queued' },
  now: { type: 'boolean', help: 'Fail rather than queue' },
} as const;

export const MAIL_OPERATIONS = {
  message: {
    summary: 'Send a message, which arrives when the recipient can safely take it',
    params: letter,
    examples: [
      'crew message flint "Rebase on main" --wait',
      'git diff | crew message all -',
      'crew message api:ada "See this" --file report.md',
    ],
    server: 'stored',
    isTool: true,
  },
  inbox: { summary: 'Show recent messages and their status', params: { count }, server: 'stored', isTool: true },
  cancel: { summary: 'Take back a queued message', params: { id }, server: 'stored' },
  resend: { summary: 'Send a failed or uncertain message again', params: { id }, server: 'stored' },
  mute: {
    summary: 'Hold all messages for a minute, or stop holding them',
    params: {},
    server: 'running',
    personOnly: true,
  },
  deliver: {
    summary: "Take a message from another crew's server",
    params: { ...letter, sender: { type: 'string', required: true, help: 'Who wrote it' } },
    server: 'running',
    personOnly: true,
    hidden: true,
  },
  'hook event': {
    summary: "Report a client's hook event, given on standard input",
    params: { event: { type: 'string', help: 'JSON' } },
    server: 'running',
    hidden: true,
  },
  'hook next': {
    summary: "Wait for the next message for a client's plugin",
    params: {},
    server: 'running',
    hidden: true,
  },
} as const satisfies Record<string, Operation>;

export interface MailResults {
  message: Deliveries;
  inbox: MessageInfo[];
  cancel: Deliveries;
  resend: Deliveries;
  mute: { muted: boolean };
  deliver: Deliveries;
  'hook event': { reply: string | null };
  /** Null when the caller is no member, or has been replaced by another listener. */
  'hook next': { text: string | null };
}

export const MAIL_TEXTS: Texts<MailResults> = {
  message: delivered,
  resend: delivered,
  cancel: ({ deliveries: [message] }) => ({ out: `Cancelled ${message?.id}.\n` }),
  mute: ({ muted }) => ({ out: muted ? 'Messages are held for a minute.\n' : 'Messages are no longer held.\n' }),
  inbox: (messages) =>
    listing(
      ['ID', 'AGE', 'FROM', 'TO', 'STATUS', 'TEXT'],
      messages.map((message) => {
        const { id, sentAt, from, label, to, text, files = [], status, reason } = message;
        const isLong = reason !== null && reason.length > 20;
        const about = `${isLong ? `(${reason}) ` : ''}${oneLine(text, 200)} ${files.join(' ')}`;
        return [
          id,
          age(sentAt),
          label ? `${from} (${label})` : from,
          to,
          isLong ? status : describeStatus(message),
          about,
        ];
      }),
      'No messages. Send one with crew message NAME TEXT.',
    ),
};

/** A partial delivery succeeds, and lists who was missed. */
export function delivered({ deliveries }: Deliveries): Outcome {
  const lines = deliveries.map(deliveryLine).join('');
  return deliveries.every(hasGoneWrong) ? { note: lines.trimEnd(), exitCode: EXIT.failed } : { out: lines };
}

export function deliveryLine(delivery: Delivery): string {
  const { id, to, status } = delivery;
  const mark = hasGoneWrong(delivery) ? '✗' : isFinal(delivery) || status === 'submitting' ? '✓' : '…';
  return `${oneLine(`${mark} ${id} to ${to}: ${status === 'submitting' ? 'submitting now' : describeStatus(delivery)}`, 2000)}\n`;
}
