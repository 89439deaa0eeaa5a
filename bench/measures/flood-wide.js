import { wideFlood } from '../loads/texts.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: '10 MB of wide text and emoji, s' },
  run: (session) => timeVisibleFlood(session, wideFlood()),
};
