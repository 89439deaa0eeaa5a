import { requireLead } from '../call.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Nudge the lead whenever it has been idle for too long',
  topic: 'Members',
  params: { action: { type: 'string', positional: true, choices: ['status', 'on', 'off'], help: 'What to do' } },
  server: 'running',

  run({ action = 'status' }, call) {
    const { watchdog, settings } = call.app;
    if (action !== 'status') {
      requireLead(call, `turn the watchdog ${action}`);
      watchdog.turn(action === 'on');
    }
    return { on: watchdog.isOn, ...settings.current.watchdog };
  },

  format: ({ on }) => ({ out: on ? 'on\n' : 'off\n' }),
});
