import { quietPane } from '../loads/panes.js';
import { againstNode, timeToExit } from '../probes/commands.js';

const EVENT = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'one', prompt: '@planner add search' });

export default {
  figures: { time: '`crew hook office`, ms' },
  crewOnly: true,
  async run(session) {
    await session.start([quietPane('ada')]);
    return againstNode(session, 20, () => timeToExit(session, session.driver.command('hook', 'office'), '', EVENT));
  },
};
