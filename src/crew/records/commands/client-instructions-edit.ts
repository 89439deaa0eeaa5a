// The command `crew client-instructions edit`.
import { clientName, editRecord, instructionsOf, recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Change what members on one client are told',
  topic: 'Knowledge',
  params: { client: clientName },
  personOnly: true,

  run: ({ client }, context) => editRecord(context.records, instructionsOf(client, context)),
});
