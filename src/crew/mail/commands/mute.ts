import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: 'Hold all messages for a minute, or stop holding them',
  topic: 'Messages',
  params: {},
  server: 'running',
  personOnly: true,

  run(_, { app }) {
    app.mail.toggleMute();
    return { muted: app.mail.isMuted };
  },

  format: ({ muted }) => ({ out: muted ? 'Messages are held for a minute.\n' : 'Messages are no longer held.\n' }),
});
