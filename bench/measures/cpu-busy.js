import { setTimeout as sleep } from 'node:timers/promises';
import { busyAgents } from '../loads/panes.js';
import { watchActivity } from '../probes/activity.js';

/** A server runs for days, so its first seconds, in which V8 is still compiling, say little. */
const WARM_UP_MS = 5000;

export default {
  figures: { cpu: 'CPU with 16 busy agents, % of a core' },
  note: 'A busy agent rewrites 12 coloured lines 30 times a second: 3 change in each frame, and all in every tenth. CPU is measured from the fifth second.',
  async run(session) {
    await session.open(busyAgents(16));
    await sleep(WARM_UP_MS);
    const { cpu } = await watchActivity(session, 2000);
    return { cpu };
  },
};
