import { CrewError } from '../../protocol/errors.ts';
import { member } from '../../protocol/params.ts';
import { oneLine } from '../../protocol/text.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Take an external member off the list, without ending it',
  topic: 'Crews',
  params: {
    name: member,
    instance: { type: 'string', value: 'ID', help: 'Only if this is still the id that register gave' },
  },
  server: 'stored',

  run({ name, instance }, { app }) {
    if (app.members.roster.find(name))
      throw new CrewError(`${name} runs in one of crew's own terminals. Use crew release.`);
    const entry = app.externals.find(name);
    if (!entry && instance === undefined)
      throw new CrewError(`No external member is named "${oneLine(name, 60)}". See crew list.`);
    const removed = entry !== undefined && (instance ?? entry.instance) === entry.instance;
    if (removed) app.externals.remove([entry]);
    return { name, removed };
  },

  format: ({ name, removed }) =>
    removed ? { out: `Deregistered ${name}.\n` } : { note: 'That registration has ended already.' },
});
