// The command `crew digest`.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import type { Words } from '../../protocol/command.ts';
import { NO_TOKENS } from '../../protocol/cost.ts';
import { type Digest, describeCost, describeLength, describeTurns } from '../../protocol/digest.ts';
import { table } from '../../protocol/table.ts';
import type { AttentionParts } from '../parts.ts';

export default serverCommand({
  summary: 'Show what finished, what waits and what it cost while no dashboard was open',
  topic: 'Reports',
  params: {},
  server: 'stored',

  async run(_, { app }: Call<AttentionParts>) {
    await app.usage.update();
    return app.absence.digest;
  },

  format: digest,

  withoutServer: () => ({ since: Date.now(), until: Date.now(), turns: [], tasks: [], needs: [], cost: NO_TOKENS }),
});

function digest(away: Digest): Words {
  const cost = describeCost(away);
  const sections = Object.entries({
    Finished: [
      ...away.tasks.map(({ id, title, outcome }) => [id, `${outcome}: ${title}`]),
      ...away.turns.map((turn) => [turn.member, describeTurns(turn)]),
    ],
    'Waiting for you': away.needs.map(({ subject, text }) => [subject, text]),
    Cost: cost ? [[cost]] : [],
  }).flatMap(([title, rows]) => (rows.length > 0 ? `\n${title}\n${table(rows, '  ')}` : []));
  if (sections.length === 0) return { note: 'Nothing finished while you were away, and nothing waits.' };
  return { out: `Away for ${describeLength(away)}.\n${sections.join('')}` };
}
