import { DONE } from '../loads/markers.js';
import { printingPane } from '../loads/panes.js';
import { fullHistory } from '../loads/texts.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew screen NAME`, ms' },
  crewOnly: true,
  async run(session) {
    await session.start([printingPane('ada', fullHistory(0))]);
    await session.ready();
    session.go('ada');
    await session.driver.run('wait', 'ada', '--text', DONE, '--timeout', '30');
    return againstNode(session, 20, () => timeToExit(session, session.driver.command('screen', 'ada'), DONE));
  },
};
