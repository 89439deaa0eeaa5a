import { longFlood } from '../loads/texts.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: '10 MB in lines of 80 kB, s' },
  run: (session) => timeVisibleFlood(session, longFlood()),
};
