// The command `crew persona export`.
import { requireRecord } from '../personas.ts';
import { persona, recordsCommand, showRecord } from './shared.ts';

export default recordsCommand({
  summary: "Print a persona's file, to share it",
  topic: 'Knowledge',
  params: { name: persona },
  examples: ['crew persona export reviewer > reviewer.md'],

  run: ({ name }, { records }) => showRecord(records, requireRecord(records, name)),
});
