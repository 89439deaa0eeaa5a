import { vimOutput } from '../loads/recorded.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: '10 MB of vim scrolling, s' },
  run: (session) => timeVisibleFlood(session, vimOutput()),
};
