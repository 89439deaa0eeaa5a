// The command `crew persona list`.
import { EXIT } from '../../../protocol/errors.ts';
import { table } from '../../../protocol/table.ts';
import { oneLine } from '../../../protocol/text.ts';
import { loadPersonas } from '../personas.ts';
import { recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'List the personas',
  topic: 'Knowledge',
  params: {},
  isRepeatable: true,
  isTool: true,

  run(_, { records }) {
    const { personas, faults } = loadPersonas(records);
    const rows = personas.map(({ name, client = '-', role = '-', tier = '-', access = '-', description }) => {
      return [name, client, role, tier, access, oneLine(description, 100)];
    });
    return {
      value: personas.map(({ instructions, ...rest }) => rest),
      out: table([['NAME', 'CLIENT', 'ROLE', 'TIER', 'ACCESS', 'DESCRIPTION'], ...rows]),
      note: faults.join('\n'),
      exitCode: faults.length > 0 ? EXIT.failed : 0,
    };
  },
});
