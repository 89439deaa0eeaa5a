import { busyAgents } from '../loads/panes.js';
import { watchBusyCpu } from '../probes/activity.js';

export default {
  figures: { cpu: 'CPU with 16 busy agents, % of a core' },
  note: 'A busy agent rewrites 12 coloured lines 30 times a second: 3 change in each frame, and all in every tenth. CPU is measured from the fifth second.',
  run: (session) => watchBusyCpu(session, busyAgents(16)),
};
