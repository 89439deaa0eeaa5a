// The form that writes a message, and the log of messages.
import { split } from 'shlex';
import { type Delivery, describeStatus, hasGoneWrong, isFinal, type MessageInfo } from '../../protocol/messages.ts';
import { formatAge, oneLine } from '../../protocol/text.ts';
import { focusedMember } from '../store.ts';
import { bold, dim, plain, toned } from '../surface.ts';
import type { View } from '../view.ts';
import type { Choice } from './dialog.ts';
import { openForm } from './form.ts';
import { type Item, openList } from './list.ts';

export function openCompose(view: View): void {
  const member = focusedMember(view.state);
  const to = member?.client === 'shell' ? undefined : member?.name;
  openForm(view, {
    title: 'Message',
    verb: 'send',
    start: to ? 1 : 0,
    fields: [
      { name: 'target', label: 'To', value: to, placeholder: () => 'a name, CREW:NAME, several with commas, or all' },
      { name: 'message', label: 'Text' },
      { name: 'files', label: 'Attach', placeholder: () => 'optional: paths of files' },
    ],
    note: () => 'It is typed when the member is idle and its input box is empty.',
    submit: async ({ target = '', message = '', files = '' }) =>
      describeSent((await view.host.request('message', { target, message, file: split(files) })).deliveries),
  });
}

/** One line about what was sent. Throws when nothing was. */
export function describeSent(deliveries: Delivery[]): string {
  const report = deliveries
    .map((delivery) => `${delivery.to}: ${delivery.status === 'submitting' ? 'sent' : describeStatus(delivery)}`)
    .join(' · ');
  if (deliveries.every(hasGoneWrong)) throw new Error(report);
  return report;
}

export function openLog(view: View): void {
  openList(view, {
    title: 'Message log',
    cols: 100,
    empty: `No messages yet. ${view.state.keymap.chord('message')} writes one.`,
    items: () => view.state.snapshot.messages.toReversed().map((message) => logItem(view, message)),
  });
}

function logItem(view: View, message: MessageInfo): Item {
  const { id, from, to, text, status, reason, sentAt } = message;
  const keys: Choice[] = [];
  if (status === 'queued') keys.push(['c', 'cancel', () => view.host.request('cancel', { id })]);
  if (hasGoneWrong(message)) keys.push(['r', 'resend', () => resend(view, id)]);
  const tone = hasGoneWrong(message) ? 'bad' : isFinal(message) ? 'good' : 'alert';
  return {
    id,
    left: [dim(`${formatAge(Date.now() - sentAt).padStart(3)} `), bold(`${from} → ${to} `), plain(oneLine(text, 120))],
    right: [toned(status === 'queued' ? describeStatus(message) : status, tone)],
    note: reason && status !== 'queued' ? `${describeStatus(message)}. ${text}` : text,
    keys,
  };
}

export async function resend(view: View, id: string): Promise<string> {
  return describeSent((await view.host.request('resend', { id })).deliveries);
}
