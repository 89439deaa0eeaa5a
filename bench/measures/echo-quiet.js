import { echoPane } from '../loads/panes.js';
import { ECHO_NOTE, timeEchoes } from '../probes/echo.js';

export default {
  figures: {
    median: 'Key to echo, quiet, median, ms',
    p99: 'Key to echo, quiet, p99, ms',
    bytes: 'Bytes sent for one echoed key',
  },
  note: ECHO_NOTE,
  async run(session) {
    await session.open([echoPane('echo')]);
    return timeEchoes(session.terminal);
  },
};
