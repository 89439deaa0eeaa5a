import { busyAgents, echoPane } from '../loads/panes.js';
import { ECHO_NOTE, timeEchoes } from '../probes/echo.js';

export default {
  figures: { median: 'Key to echo with 16 busy agents, median, ms', p99: 'Key to echo with 16 busy agents, p99, ms' },
  note: ECHO_NOTE,
  async run(session) {
    await session.open([echoPane('echo'), ...busyAgents(16)]);
    return timeEchoes(session.terminal);
  },
};
