import { PERSON } from '../../protocol/members.ts';
import { client } from '../../protocol/params.ts';
import { serverCommand } from '../server-command.ts';
import { lendTerminal, noResize, requireOwnTerminal } from './shared/views.ts';

export default serverCommand({
  summary: 'Open the dashboard',
  topic: 'Members',
  params: { noResize, leadClient: { ...client, help: 'Also summon the lead, on this client' } },
  examples: ['crew dashboard', 'crew dashboard --lead-client codex'],
  server: 'start',
  isRepeatable: true,

  async run({ noResize = false, leadClient }, call) {
    const openView = requireOwnTerminal(call);
    // Loaded here, on the server, since the caller's process has no use for the clients' adapters.
    const { default: start } = await import('./start.ts');
    const wantsLead = leadClient !== undefined && !call.attempt?.isRepeat;
    const lead = !wantsLead ? undefined : await start.run({ client: leadClient }, { ...call, actor: PERSON });
    // The digest shows tokens, so count those of the turns that are under way.
    await call.app.usage.update(call.app.members.all.flatMap(({ state, entry }) => (state === 'idle' ? [] : entry)));
    return openView({ noResize, focus: lead?.name, isAttached: false });
  },

  doing: undefined,
  inCaller: (args) => lendTerminal('dashboard', args, true),
});
