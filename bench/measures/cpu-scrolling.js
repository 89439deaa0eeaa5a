import { scrollingAgents } from '../loads/panes.js';
import { watchBusyCpu } from '../probes/activity.js';

export default {
  figures: { cpu: 'CPU with 16 scrolling agents, % of a core' },
  note: 'A scrolling agent erases 12 coloured lines upwards and redraws them 30 times a second, and commits a line in every sixth frame.',
  rounds: 1,
  run: (session) => watchBusyCpu(session, scrollingAgents(16)),
};
