import { quietPane } from '../loads/panes.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew list`, ms' },
  crewOnly: true,
  async run(session) {
    await session.start([quietPane('ada')]);
    await session.ready();
    return againstNode(session, 20, () => timeToExit(session, session.driver.command('list'), 'ada'));
  },
};
