// The command `crew skill list`.
import { localCommand } from '../../../project/local-command.ts';
import { table } from '../../../protocol/table.ts';
import { loadSkill, SKILL_NAMES } from '../skills.ts';

export default localCommand({
  summary: 'List the skills: instructions for the task loop, planning and the roles',
  topic: 'Knowledge',
  params: {},
  isRepeatable: true,
  isTool: true,

  run() {
    const value = SKILL_NAMES.map(loadSkill).map(({ text, ...rest }) => rest);
    const rows = value.map(({ name, description }) => [name, description]);
    return { value, out: table([['NAME', 'DESCRIPTION'], ...rows]) };
  },
});
