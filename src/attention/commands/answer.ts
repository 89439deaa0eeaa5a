// The command `answer`, which only crew's own processes call.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { id } from '../../protocol/params.ts';
import { answerNeed } from '../needs.ts';
import type { AttentionParts } from '../parts.ts';

export default serverCommand({
  summary: 'Settle an item in Needs you',
  params: { id, approve: { type: 'boolean', help: 'Say yes to it' } },
  server: 'running',
  personOnly: true,

  async run({ id, approve = false }, { app }: Call<AttentionParts>) {
    await answerNeed(app, id, approve);
    return null;
  },
});
