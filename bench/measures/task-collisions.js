import { taskRepository } from '../loads/tasks.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew collisions` with 50 branches, ms' },
  crewOnly: true,
  async run(session) {
    const { git, change } = await taskRepository(session, { tasks: 20 });
    for (let number = 2; number <= 51; number++) {
      await git('switch', '--quiet', '--create', `side-${number}`, 'main');
      await change(number, session.sandbox.cwd);
    }
    await git('switch', '--quiet', 'main');
    return againstNode(session, 10, () => timeToExit(session, session.driver.command('collisions', '1')));
  },
};
