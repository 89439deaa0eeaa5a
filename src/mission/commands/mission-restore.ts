// The command `crew mission restore`.
import { localCommand, requireWriter } from '../../project/local-command.ts';
import { restoreMission } from '../record/file.ts';

export default localCommand({
  summary: 'Bring back an earlier version of the mission',
  topic: 'Reports',
  params: {
    version: { type: 'number', positional: true, help: 'From mission history; by default the one before this' },
  },

  run({ version }, { project, caller }) {
    requireWriter(caller, 'change the mission. Tell the lead.');
    const restored = restoreMission(project, version);
    return { value: { version: restored }, out: `The mission is version ${restored} again.\n` };
  },
});
