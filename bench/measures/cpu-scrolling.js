import { setTimeout as sleep } from 'node:timers/promises';
import { scrollingAgents } from '../loads/panes.js';
import { watchActivity, watchBusyCpu } from '../probes/activity.js';

export default {
  figures: { cpu: 'CPU with 16 scrolling agents, % of a core', later: 'The same after half a minute, % of a core' },
  note: 'A scrolling agent erases 12 coloured lines upwards and redraws them 30 times a second, and commits a line in every sixth frame.',
  rounds: 1,
  async run(session) {
    const { cpu } = await watchBusyCpu(session, scrollingAgents(16));
    await sleep(23_000);
    return { cpu, later: (await watchActivity(session, 5000)).cpu };
  },
};
