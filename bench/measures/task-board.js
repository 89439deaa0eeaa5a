import { taskRepository } from '../loads/tasks.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew board` with 1,000 tasks, ms' },
  crewOnly: true,
  async run(session) {
    await taskRepository(session, { tasks: 1000 });
    return againstNode(session, 10, () => timeToExit(session, session.driver.command('board'), 'Task 1000'));
  },
};
