import { busyAgents } from '../loads/panes.js';
import { watchBytes } from '../probes/bytes.js';

export default {
  figures: { rate: 'Bytes sent for one visible agent, kB/s' },
  rounds: 1,
  run: async (session) => ({ rate: await watchBytes(session, busyAgents(1)[0]) }),
};
