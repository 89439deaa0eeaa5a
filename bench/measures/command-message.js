import { listenerPane } from '../loads/panes.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew message NAME hi`, ms' },
  crewOnly: true,
  async run(session) {
    await session.start([listenerPane('ada')]);
    await session.ready();
    return againstNode(session, 14, async (index) => {
      const time = await timeToExit(session, session.driver.command('message', 'ada', 'hi'));
      // Proves the delivery, and keeps its work out of the next sample.
      await session.driver.run('wait', 'ada', '--text', `received ${index + 1}[.]`, '--timeout', '10');
      return time;
    });
  },
};
