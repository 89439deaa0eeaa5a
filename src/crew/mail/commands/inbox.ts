import { describeStatus } from '../../../protocol/messages.ts';
import { count, DEFAULT_COUNT } from '../../../protocol/params.ts';
import { age, listing } from '../../../protocol/table.ts';
import { oneLine } from '../../../protocol/text.ts';
import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: 'Show recent messages and their status',
  topic: 'Messages',
  params: { count },
  server: 'stored',
  isRepeatable: true,
  isTool: true,

  /** A member sees its own mail; anyone else sees all. */
  run({ count = DEFAULT_COUNT }, { app, actor }) {
    const visible = app.mail.mailbox.all.filter(
      ({ from, to }) => actor.kind !== 'member' || [from, to].includes(actor.name),
    );
    return visible.slice(Math.max(0, visible.length - count));
  },

  format: (messages) =>
    listing(
      ['ID', 'AGE', 'FROM', 'TO', 'STATUS', 'TEXT'],
      messages.map((message) => {
        const { id, sentAt, from, label, to, text, files = [], status, reason } = message;
        const isLong = reason !== null && reason.length > 20;
        const about = `${isLong ? `(${reason}) ` : ''}${oneLine(text, 200)} ${files.join(' ')}`;
        const sender = label ? `${from} (${label})` : from;
        return [id, age(sentAt), sender, to, isLong ? status : describeStatus(message), about];
      }),
      'No messages. Send one with crew message NAME TEXT.',
    ),

  withoutServer: () => [],
});
