import { name } from '../../protocol/params.ts';
import { requireNoMember } from '../call.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Give this crew another name',
  topic: 'Crews',
  params: { name: { ...name, help: 'The new name' } },
  server: 'start',

  run({ name }, call) {
    requireNoMember(call, `rename the crew to ${name}`);
    call.app.register(name);
    return { name };
  },

  format: ({ name }) => ({ out: `This crew is now named ${name}.\n` }),
});
