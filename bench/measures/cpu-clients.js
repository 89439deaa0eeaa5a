import { recordedAgents } from '../loads/panes.js';
import { watchBusyCpu } from '../probes/activity.js';

export default {
  figures: { cpu: 'CPU with 16 recorded clients, % of a core' },
  note: 'Recorded clients are played at the pace at which they ran.',
  rounds: 1,
  run: (session) => watchBusyCpu(session, recordedAgents(16)),
};
