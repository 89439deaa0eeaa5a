import { recordedAgents } from '../loads/panes.js';
import { ECHO_NOTE, timeFirstEchoes } from '../probes/echo.js';

export default {
  figures: {
    median: 'Echo from the first key, 16 recorded clients, median, ms',
    p99: 'Echo from the first key, 16 recorded clients, p99, ms',
  },
  note: ECHO_NOTE,
  run: (session) => timeFirstEchoes(session, recordedAgents(16)),
};
