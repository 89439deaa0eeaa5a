import { keyNamed } from '../../pty/keys.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Send Esc to every working agent',
  params: {},
  server: 'running',
  personOnly: true,

  async run(_, { app }) {
    const working = app.members.all.filter(({ state, adapter }) => state === 'working' && adapter.kind !== 'shell');
    await Promise.all(working.map(({ pane }) => pane.type(keyNamed('escape'))));
    return { interrupted: working.map(({ name }) => name) };
  },
});
