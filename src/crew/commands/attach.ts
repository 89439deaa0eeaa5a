import { member } from '../../protocol/params.ts';
import { serverCommand } from '../server-command.ts';
import { lendTerminal, noResize, requireOwnTerminal } from './shared/views.ts';

export default serverCommand({
  summary: 'Show one member alone, full screen',
  topic: 'Members',
  params: { name: { ...member, help: 'The member, or [HOST:]CREW:MEMBER; another host is reached by ssh' }, noResize },
  examples: ['crew attach flint', 'crew attach buildbox:atlas:flint'],
  server: 'running',
  isRepeatable: true,

  run({ name, noResize = false }, call) {
    const focus = call.app.members.get(name).name;
    return requireOwnTerminal(call)({ noResize, focus, isAttached: true });
  },

  doing: undefined,
  inCaller: async (args) =>
    args.name.includes(':')
      ? (await import('../views/attach-by-address.ts')).attachByAddress(args.name, args.noResize)
      : lendTerminal('attach', args, false),
});
