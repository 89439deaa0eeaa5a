// The command `crew client-instructions show`.
import { clientName, instructionsOf, recordsCommand, showRecord } from './shared.ts';

export default recordsCommand({
  summary: 'Print what members on one client are told',
  topic: 'Knowledge',
  params: { client: clientName },

  run: ({ client }, context) => showRecord(context.records, instructionsOf(client, context)),
});
