import { age, listing } from '../../protocol/table.ts';
import { oneLine } from '../../protocol/text.ts';
import { describeExternal } from '../externals.ts';
import { serverCommand } from '../server-command.ts';
import { membersElsewhere } from '../stations/showing.ts';
import { describeMember } from './shared/looking.ts';

export default serverCommand({
  summary: 'List the members and their states',
  topic: 'Members',
  params: { all: { type: 'boolean', help: 'Those of other crews and stations too, by address' } },
  examples: ['crew list --json'],
  server: ({ all }) => (all ? 'start' : 'running'),
  isTool: true,

  run: async ({ all }, { app }) => [
    ...app.members.all.map((member) => describeMember(app, member)),
    ...app.externals.live.map(describeExternal),
    ...(all ? await membersElsewhere(app) : []),
  ],

  format: (members) =>
    listing(
      ['SLOT', 'NAME', 'CLIENT', 'ROLE', 'STATE', 'FOR', 'FOLDER'],
      members.map(({ slot, name, client, role, task, state, outcome, detail, since, cwd }) => {
        const remark = outcome ?? (detail && oneLine(detail, 60));
        return [
          String(slot || '-'),
          name,
          client,
          `${role ?? '-'} ${task ?? ''}`,
          remark ? `${state}: ${remark}` : state,
          age(since),
          cwd,
        ];
      }),
      'No members are running. Start one with crew summon NAME, or bring back stopped ones with crew resume.',
    ),

  withoutServer: () => [],
});
