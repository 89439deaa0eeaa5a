import { OUTSIDE_AGENT, PERSON } from '../../../protocol/members.ts';
import { serverCommand } from '../../server-command.ts';
import { splitTarget } from '../addresses.ts';
import { letterParams } from './shared.ts';

export default serverCommand({
  summary: "Take a message from another crew's server",
  params: { ...letterParams, sender: { type: 'string', required: true, help: 'Who wrote it' } },
  server: 'running',
  isRepeatable: true,
  personOnly: true,

  async run({ sender: name, target, ...letter }, { app, cwd, signal, attempt }) {
    const sender = name === PERSON.name ? PERSON : { ...OUTSIDE_AGENT, name };
    return {
      deliveries: await app.messageRouter.deliver(splitTarget(target), letter, { sender, cwd, signal, attempt }),
    };
  },
});
