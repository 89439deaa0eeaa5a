import { taskRepository } from '../loads/tasks.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew gate` with `true` as its `verify`, ms' },
  crewOnly: true,
  async run(session) {
    await (await taskRepository(session, { tasks: 20 })).start(1);
    return againstNode(session, 10, () => timeToExit(session, session.driver.command('gate', '1')));
  },
};
