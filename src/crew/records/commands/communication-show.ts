// The command `crew communication show`.
import { recordsCommand, showRecord } from './shared.ts';

export default recordsCommand({
  summary: 'Print how members are told to talk',
  topic: 'Knowledge',
  params: {},

  run: (_, { records }) => showRecord(records, 'communication.md'),
});
