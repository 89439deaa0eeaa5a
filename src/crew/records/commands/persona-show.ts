// The command `crew persona show`.
import { loadPersona, requireRecord } from '../personas.ts';
import { persona, recordsCommand, showRecord } from './shared.ts';

export default recordsCommand({
  summary: 'Print a persona',
  topic: 'Knowledge',
  params: { name: persona },

  run: ({ name }, { records }) => ({
    ...showRecord(records, requireRecord(records, name)),
    value: loadPersona(records, name),
  }),
});
