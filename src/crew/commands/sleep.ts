import { member } from '../../protocol/params.ts';
import { requireAuthority } from '../call.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: "End an idle member's client, until a message or a key wakes it in its conversation",
  topic: 'Members',
  params: { name: member },
  server: 'running',
  isRepeatable: true,

  async run({ name }, call) {
    const member = call.app.members.get(name);
    requireAuthority(call, name, 'put to sleep');
    await member.pane.look();
    await call.app.sleep.put(member);
    return { name: member.name };
  },

  format: ({ name }) => ({ out: `${name} is asleep.\n` }),
});
