import { furnish } from '../loads/workplace.js';
import { againstNode, timeToShow } from '../probes/commands.js';

export default {
  figures: { time: '`crew dashboard` with no server to the first frame, ms' },
  crewOnly: true,
  async run(session) {
    await furnish(session);
    return againstNode(session, 3, async () => {
      const time = await timeToShow(session, session.driver.viewer, 'Crew', 'the first frame');
      await session.stop();
      return time;
    });
  },
};
