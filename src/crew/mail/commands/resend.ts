import { deliveryOf } from '../../../protocol/messages.ts';
import { id } from '../../../protocol/params.ts';
import { serverCommand } from '../../server-command.ts';
import { delivered } from './shared.ts';

export default serverCommand({
  summary: 'Send a failed or uncertain message again',
  topic: 'Messages',
  params: { id },
  server: 'stored',

  run: ({ id }, { app, actor }) => ({ deliveries: app.mail.resend(id, actor).map(deliveryOf) }),

  format: delivered,
});
