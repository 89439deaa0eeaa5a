import { type Call, requirePerson } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { entriesOf, NO_ACCESS, parseEntry, withEntries } from '../../project/sandbox/access.ts';
import { oneLine } from '../../protocol/text.ts';
import type { TaskJobs } from '../jobs.ts';
import type { TaskParts } from '../parts.ts';

export default serverCommand({
  summary: "Let the project's commands reach more from their sandbox; from an agent, ask the person for that",
  topic: 'Tasks',
  params: {
    what: {
      type: 'list',
      positional: true,
      required: true,
      help: 'HOST, localhost:PORT, /PATH, read:/PATH or env:NAME',
    },
    why: { type: 'string', value: 'TEXT', help: 'The reason, for the person' },
  },
  examples: ['crew allow localhost:5432', 'crew allow github.com read:~/datasets'],
  server: 'start',
  isTool: true,
  doing: 'Changing the configuration',

  async run({ what, why }, call: Call<TaskParts>) {
    const { app, actor, env } = call;
    what.forEach(parseEntry);
    requirePerson(call, `let commands reach ${what.join(', ')}${why ? ` (${oneLine(why, 300)})` : ''}`);
    const options = { env: actor.kind === 'person' ? env : process.env };
    const { entries, tasks } = await app.jobs.of<TaskJobs>()('allow', { what }, options);
    if (actor.kind === 'person') for (const id of tasks) app.runner.environments.offer(id, env);
    for (const { id, action } of app.requests.all) {
      const asked = 'command' in action && action.command === 'allow' && (action.args as { what: string[] }).what;
      const isGranted = asked && entriesOf(withEntries(NO_ACCESS, asked)).every((entry) => entries.includes(entry));
      // Answering one runs this command again, which may have answered the next.
      if (isGranted && app.requests.all.some((open) => open.id === id)) await app.requests.answer(id, true);
    }
    await app.runner.drive();
    return { entries, tasks };
  },

  format: ({ entries, tasks }) => ({
    out: `Commands may now reach ${entries.join(', ')}.${tasks.map((id) => ` Task ${id} goes on.`).join('')}\n`,
  }),
});
