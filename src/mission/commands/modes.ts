// The command `crew modes`.
import { localCommand } from '../../project/local-command.ts';
import { table } from '../../protocol/table.ts';
import { loadModes, stagesOf } from '../modes/modes.ts';

export default localCommand({
  summary: 'List the modes of crew do',
  topic: 'Pipelines',
  params: {},

  run(_, { project }) {
    const modes = loadModes(project).map((mode) => ({
      ...mode,
      stages: stagesOf(mode, true),
      fix: mode.fix?.map(({ persona }) => persona),
    }));
    const rows = modes.map(({ name, about, stages }) => [name, about, stages.join(', ')]);
    return { value: modes, out: table([['MODE', 'DOES', 'STAGES'], ...rows]) };
  },
});
