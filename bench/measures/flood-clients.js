import { clientOutput } from '../loads/recorded.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: '10 MB recorded from the five clients, s' },
  run: (session) => timeVisibleFlood(session, clientOutput()),
};
