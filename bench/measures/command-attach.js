import { READY } from '../loads/markers.js';
import { quietPane } from '../loads/panes.js';
import { againstNode, timeToShow } from '../probes/commands.js';

export default {
  figures: { time: '`crew attach NAME` to the first pane content, ms' },
  crewOnly: true,
  async run(session) {
    await session.start([quietPane('ada')]);
    await session.ready();
    return againstNode(session, 8, async () => {
      const time = await timeToShow(session, session.driver.command('attach', 'ada'), READY, 'the pane');
      await session.closeViewer();
      return time;
    });
  },
};
