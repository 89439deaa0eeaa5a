// The command `crew mission`.
import { localCommand } from '../../project/local-command.ts';
import { EXIT } from '../../protocol/errors.ts';
import { describeInvalid, readMission } from '../record/file.ts';

export default localCommand({
  summary: 'Print the mission record',
  topic: 'Reports',
  params: {},
  isRepeatable: true,
  isTool: true,

  run(_, { project }) {
    const { state, bytes } = readMission(project);
    if (state.kind !== 'invalid') return { out: bytes ?? '{}\n' };
    return { out: bytes, note: `crew: ${describeInvalid(state)}`, exitCode: bytes ? EXIT.failed : EXIT.usage };
  },
});
