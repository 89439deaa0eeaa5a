// The command `crew mission set`.
import { localCommand, requireWriter } from '../../project/local-command.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { oneLine } from '../../protocol/text.ts';
import { setMission } from '../record/file.ts';

export default localCommand({
  summary: 'Check and replace the mission record; {} deletes it',
  topic: 'Reports',
  params: {
    value: {
      type: 'string',
      positional: true,
      required: true,
      stdinLimit: LIMITS.missionBytes,
      isPiped: true,
      help: 'JSON: title, optional status, and tasks or lanes of {text, owner, artifact, active, done, tasks}',
    },
  },
  examples: [`crew mission set '{"title":"Search","tasks":[{"text":"Index","active":true}]}'`],
  isTool: true,

  run({ value }, { project, caller }) {
    requireWriter(caller, 'change the mission. Tell the lead.');
    const { mission, replaced } = setMission(project, value);
    if (mission) return { value: mission, out: `Mission set: ${oneLine(mission.title)}\n` };
    const note = replaced ? `To bring it back: crew mission restore ${replaced}` : '';
    return { value: {}, out: 'Mission deleted.\n', note };
  },
});
