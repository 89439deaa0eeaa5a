import { againstNode, timeToExit } from '../probes/commands.js';
import { asMember } from '../probes/member.js';

const EVENT = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm test' } });

export default {
  figures: { time: '`crew hook event`, ms' },
  crewOnly: true,
  run: (session) =>
    asMember(session, () =>
      againstNode(session, 20, () => timeToExit(session, session.driver.command('hook', 'event'), '', EVENT)),
    ),
};
