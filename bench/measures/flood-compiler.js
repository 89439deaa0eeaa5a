import { compilerOutput } from '../loads/recorded.js';
import { timeVisibleFlood } from '../probes/flood.js';

export default {
  figures: { time: "10 MB of a compiler's errors, s" },
  run: (session) => timeVisibleFlood(session, compilerOutput()),
};
