import type { MemberInfo } from '../protocol/members.ts';
import { type Delivery, describeStatus, hasGoneWrong, isFinal } from '../protocol/messages.ts';
import type { Deliveries, Results, ServerOperation } from '../protocol/operations.ts';
import { formatAge, oneLine, plural } from '../protocol/text.ts';

/** The result for standard output, and a remark for standard error. */
interface Formatted {
  out?: string;
  note?: string;
}

const farewell = (result: { farewell: string }) => ({ note: result.farewell });
const deliveries = (result: Deliveries) => {
  const lines = result.deliveries.map(deliveryLine).join('');
  return result.deliveries.length > 0 && result.deliveries.every(hasGoneWrong)
    ? { note: lines.trimEnd() }
    : { out: lines };
};
const summoned = (result: MemberInfo & Deliveries) => ({
  out: `${result.name} runs ${result.client === 'command' ? 'its command' : result.client} in slot ${result.slot}.\n${result.deliveries.map(deliveryLine).join('')}`,
});

const FORMATS: { [Op in ServerOperation]?: (result: Results[Op]) => Formatted } = {
  dashboard: farewell,
  attach: farewell,
  summon: summoned,
  start: summoned,
  message: deliveries,
  resend: deliveries,
  reset: deliveries,
  cancel: ({ deliveries: [message] }) => ({ out: `Cancelled ${message?.id}.\n` }),
  screen: ({ text }) => ({ out: text }),
  release: ({ name }) => ({ out: `Released ${name}.\n` }),
  stop: ({ stopped }) => ({ out: `Stopped ${plural(stopped.length, 'member')}.\n` }),
  'hook event': ({ reply }) => ({ out: reply }),
  list(members) {
    if (members.length === 0) return { note: 'No members. Summon one with crew summon NAME, or open crew dashboard.' };
    const rows = members.map(({ slot, name, client, state, outcome, detail, since, cwd }) => {
      const remark = outcome ?? (detail && oneLine(detail, 60));
      return [String(slot), name, client, remark ? `${state}: ${remark}` : state, formatAge(Date.now() - since), cwd];
    });
    return { out: table([['SLOT', 'NAME', 'CLIENT', 'STATE', 'FOR', 'FOLDER'], ...rows]) };
  },
  inbox(messages) {
    if (messages.length === 0) return { note: 'No messages. Send one with crew message NAME TEXT.' };
    const rows = messages.map((message) => {
      const { id, sentAt, from, label, to, text } = message;
      return [
        id,
        formatAge(Date.now() - sentAt),
        label ? `${from} (${label})` : from,
        to,
        describeStatus(message),
        oneLine(text, 200),
      ];
    });
    return { out: table([['ID', 'AGE', 'FROM', 'TO', 'STATUS', 'TEXT'], ...rows]) };
  },
};

export function formatResult<Op extends ServerOperation>(op: Op, result: Results[Op]): Formatted {
  return FORMATS[op]?.(result) ?? {};
}

function deliveryLine(delivery: Delivery): string {
  const mark = hasGoneWrong(delivery) ? '✗' : isFinal(delivery) ? '✓' : '…';
  return `${mark} ${delivery.id} to ${delivery.to}: ${describeStatus(delivery)}\n`;
}

export function table(rows: string[][], indent = ''): string {
  const clean = rows.map((row) => row.map((cell) => oneLine(cell, 4096)));
  const widths = clean[0]?.map((_, column) => Math.max(...clean.map((row) => row[column]?.length ?? 0))) ?? [];
  return clean
    .map(
      (row) =>
        `${indent}${row
          .map((cell, column) => cell.padEnd(widths[column]!))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}
