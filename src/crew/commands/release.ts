import { member } from '../../protocol/params.ts';
import { requireAuthority, requireLead } from '../call.ts';
import { serverCommand } from '../server-command.ts';
import deregister from './deregister.ts';

export default serverCommand({
  summary: 'End a member and every process that it started',
  topic: 'Members',
  params: { name: member },
  server: 'stored',
  isTool: true,

  async run({ name }, call) {
    if (call.app.externals.find(name)) {
      requireLead(call, `release ${name}`);
      return deregister.run({ name }, call);
    }
    const entry = call.app.members.entryOf(name);
    requireAuthority(call, name, 'release');
    await call.app.members.release([entry]);
    return { name: entry.name };
  },

  format: ({ name }) => ({ out: `Released ${name}.\n` }),
});
