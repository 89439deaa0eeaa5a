import { plainFlood } from '../loads/texts.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: '50 MB of plain lines, visible, s' },
  run: (session) => timeVisibleFlood(session, plainFlood()),
};
