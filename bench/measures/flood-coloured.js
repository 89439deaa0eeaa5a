import { colouredFlood } from '../loads/texts.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: '50 MB of coloured Unicode, visible, s' },
  run: (session) => timeVisibleFlood(session, colouredFlood()),
};
