// The command `crew workflow edit`.
import { editRecord, recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Change how members are told to work',
  topic: 'Knowledge',
  params: {},
  personOnly: true,

  run: (_, { records }) => editRecord(records, 'workflow.md'),
});
