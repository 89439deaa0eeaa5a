// The command `glance`, which only crew's own processes call.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { summarizeCrew } from '../neighbours/status-subscribers.ts';
import type { AttentionParts } from '../parts.ts';

export default serverCommand({
  summary: 'Tell another crew how this one stands',
  params: { follow: { type: 'boolean', help: 'Send each change, for a viewer there' } },
  server: 'running',
  isRepeatable: true,
  personOnly: true,

  run({ follow }, call: Call<AttentionParts>) {
    const glance = summarizeCrew(call.app);
    call.letGo();
    return follow ? call.app.statusSubscribers.serve(call, glance) : glance;
  },
});
