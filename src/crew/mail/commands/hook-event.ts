import { sendGuardedEvent } from '../../../clients/hooks/guard.ts';
import { reportHookEvent } from '../../../clients/hooks/report-event.ts';
import { takeHookEvent } from '../../hooks.ts';
import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: "Report a client's hook event, given on standard input",
  params: { event: { type: 'string', help: 'JSON' } },
  server: 'running',
  isRepeatable: true,

  run: async ({ event = '' }, { app, member, attempt }) => ({
    reply: member ? await takeHookEvent(event, member, app, attempt) : null,
  }),

  doing: undefined,
  inCaller: () => reportHookEvent(sendGuardedEvent).then(() => ({ exitCode: Number(process.exitCode ?? 0) })),
});
