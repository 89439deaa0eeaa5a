// The command `crew communication edit`.
import { editRecord, recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Change how members are told to talk',
  topic: 'Knowledge',
  params: {},
  personOnly: true,

  run: (_, { records }) => editRecord(records, 'communication.md'),
});
