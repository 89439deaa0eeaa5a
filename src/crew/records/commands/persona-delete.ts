// The command `crew persona delete`.
import { existsSync, rmSync } from 'node:fs';
import { backUp } from '../../../base/backup.ts';
import { CrewError } from '../../../protocol/errors.ts';
import { requireRecord } from '../personas.ts';
import { persona, recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Delete a persona, keeping a backup',
  topic: 'Knowledge',
  params: { name: persona },
  personOnly: true,

  run({ name }, { records }) {
    const path = records.pathOf(requireRecord(records, name));
    if (!existsSync(path))
      throw new CrewError(`${name} is one of crew's own personas. Change it with crew persona edit.`);
    const backup = backUp(path);
    rmSync(path);
    return { value: { name, backup }, out: `Deleted ${name}. It is kept as ${backup}.\n` };
  },
});
