import type { Words } from '../../../protocol/command.ts';
import { EXIT } from '../../../protocol/errors.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { type Deliveries, type Delivery, describeStatus, hasGoneWrong, isFinal } from '../../../protocol/messages.ts';
import { name, timeout } from '../../../protocol/params.ts';
import { oneLine } from '../../../protocol/text.ts';

export const letterParams = {
  target: { ...name, help: 'A member, [HOST:]CREW:MEMBER, several with commas, all, all-crews or all-stations' },
  message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, isPiped: true, help: 'The text' },
  file: { type: 'list', value: 'FILE', help: "Files to copy to the recipient's mail-board" },
  from: { type: 'string', value: 'LABEL', notForTools: true, help: 'A label shown beside the true sender' },
  wait: { type: 'boolean', help: 'Return at the final status of the delivery' },
  timeout: { ...timeout, help: 'Wait, but only this long; the message stays queued' },
  now: { type: 'boolean', help: 'Fail rather than queue' },
} as const;

/** A partial delivery succeeds, and lists who was missed. */
export function delivered({ deliveries }: Deliveries): Words {
  const lines = deliveries.map(deliveryLine).join('');
  return deliveries.every(hasGoneWrong) ? { note: lines.trimEnd(), exitCode: EXIT.failed } : { out: lines };
}

export function deliveryLine(delivery: Delivery): string {
  const { id, to, status } = delivery;
  const mark = hasGoneWrong(delivery) ? '✗' : isFinal(delivery) || status === 'submitting' ? '✓' : '…';
  return `${oneLine(`${mark} ${id} to ${to}: ${status === 'submitting' ? 'submitting now' : describeStatus(delivery)}`, 2000)}\n`;
}
