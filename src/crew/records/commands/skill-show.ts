// The command `crew skill show`.
import { localCommand } from '../../../project/local-command.ts';
import { name } from '../../../protocol/params.ts';
import { loadSkill } from '../skills.ts';

export default localCommand({
  summary: 'Print a skill, to follow it',
  topic: 'Knowledge',
  params: { name: { ...name, subject: 'skill', help: 'The skill' } },
  examples: ['crew skill show spec'],
  isRepeatable: true,
  isTool: true,

  run({ name }) {
    const skill = loadSkill(name.toLowerCase());
    return { value: skill, out: `${skill.text}\n` };
  },
});
