import { taskRepository } from '../loads/tasks.js';
import { againstNode, timeToExit } from '../probes/commands.js';

export default {
  figures: { time: '`crew hook scope`, ms' },
  crewOnly: true,
  async run(session) {
    const cwd = await (await taskRepository(session, { tasks: 20 })).start(1);
    const event = JSON.stringify({ cwd, tool_name: 'Write', tool_input: { file_path: 'src/2.js' } });
    return againstNode(session, 10, () => timeToExit(session, session.driver.command('hook', 'scope'), 'deny', event));
  },
};
