// The command `crew workflow show`.
import { recordsCommand, showRecord } from './shared.ts';

export default recordsCommand({
  summary: 'Print how members are told to work',
  topic: 'Knowledge',
  params: {},

  run: (_, { records }) => showRecord(records, 'workflow.md'),
});
