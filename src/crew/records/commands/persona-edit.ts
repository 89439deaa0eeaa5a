// The command `crew persona edit`.
import { requireRecord } from '../personas.ts';
import { checkPersona, editRecord, persona, recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Change a persona in your editor, or replace it from a pipe',
  topic: 'Knowledge',
  params: { name: persona },
  personOnly: true,

  run: ({ name }, { records }) => editRecord(records, requireRecord(records, name), (text) => checkPersona(text, name)),
});
