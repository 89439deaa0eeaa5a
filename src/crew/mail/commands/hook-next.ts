import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: "Wait for the next message for a client's plugin",
  params: {},
  server: 'running',
  isRepeatable: true,

  run: async (_, { app, member, signal, attempt }) => ({
    text: member ? await app.mail.deliveryTo(member).listen(signal, attempt) : null,
  }),
});
