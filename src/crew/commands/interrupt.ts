import { keyNamed } from '../../pty/keys.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Send Esc to every working agent',
  params: {},
  server: 'running',
  personOnly: true,

  run(_, { app }) {
    const working = app.members.all.filter(({ state, adapter }) => state === 'working' && adapter.kind !== 'shell');
    for (const { pane } of working) pane.type(keyNamed('escape'));
    return { interrupted: working.map(({ name }) => name) };
  },
});
