// The command `crew persona add`.
import { CrewError } from '../../../protocol/errors.ts';
import { name } from '../../../protocol/params.ts';
import { findOwnRecord, personaRecord } from '../personas.ts';
import { checkPersona, editRecord, recordsCommand } from './shared.ts';

const blankPersona = (name: string) =>
  `---\nname: ${name}\ndescription:\n# Optional: client, model, effort, role, permissions, access, servers\n---\n\n`;

export default recordsCommand({
  summary: 'Write a new persona in your editor, or take it from a pipe',
  topic: 'Knowledge',
  params: { name: { ...name, help: 'The persona' } },
  personOnly: true,

  run({ name }, { records }) {
    if (findOwnRecord(records, name))
      throw new CrewError(`There is a persona "${name}" already. Change it with crew persona edit.`);
    return editRecord(records, personaRecord(name), (text) => checkPersona(text, name), blankPersona(name));
  },
});
