import { echoPane, floodingPane } from '../loads/panes.js';
import { colouredFlood } from '../loads/texts.js';
import { ECHO_NOTE, timeEchoes } from '../probes/echo.js';

export default {
  figures: {
    median: 'Key to echo beside a hidden flood, median, ms',
    p99: 'Key to echo beside a hidden flood, p99, ms',
  },
  note: ECHO_NOTE,
  async run(session) {
    await session.open([echoPane('echo'), floodingPane('flood', colouredFlood())]);
    session.go('flood');
    return timeEchoes(session.terminal);
  },
};
