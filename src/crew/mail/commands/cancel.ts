import { deliveryOf } from '../../../protocol/messages.ts';
import { id } from '../../../protocol/params.ts';
import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: 'Take back a queued message',
  topic: 'Messages',
  params: { id },
  server: 'stored',

  run: ({ id }, { app, actor }) => ({ deliveries: [deliveryOf(app.mail.cancel(id, actor))] }),

  format: ({ deliveries: [message] }) => ({ out: `Cancelled ${message?.id}.\n` }),
});
