import { basename } from 'node:path';
import { ancestryOf, commandOfProcess } from '../../base/process-identity.ts';
import { agentClients } from '../../clients/registry.ts';
import { CrewError } from '../../protocol/errors.ts';
import { BACKENDS } from '../../protocol/members.ts';
import { client, name } from '../../protocol/params.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Call } from '../call.ts';
import { serverCommand } from '../server-command.ts';
import { describeExternal, describeMember } from './shared/members.ts';

export default serverCommand({
  summary: 'List an agent that runs in a terminal of its own; it takes no messages',
  topic: 'Crews',
  params: {
    name,
    client: { ...client, help: 'Its client' },
    backend: { type: 'string', value: 'B', choices: ['external', ...BACKENDS], help: 'What holds its terminal' },
    pid: {
      type: 'number',
      value: 'PID',
      help: "The client's process; by default, the client that runs this command",
    },
  },
  examples: ['crew register scout --client codex --pid 4242'],
  server: 'start',

  run({ name, client, backend, pid }, call) {
    const { app, member, cwd } = call;
    const own = app.members.find(name);
    // A client's hook may register a member that crew launched itself. That changes nothing.
    if (own && own === member && backend !== 'external') return { ...describeMember(app, own), instance: null };
    if (app.members.roster.find(name))
      throw new CrewError(`The name "${name}" is taken. Choose another, or release that member first.`);
    if (backend && backend !== 'external') {
      throw new CrewError(
        `Only crew summon can give a member the ${backend} backend. A terminal of its own is --backend external.`,
      );
    }
    const found = pid === undefined ? findClient(call, client) : { pid, client: client ?? 'unknown' };
    const entry = app.externals.register({
      name,
      cwd,
      pid: found.pid,
      client: oneLine(found.client, 40).toLowerCase(),
    });
    app.register();
    return { ...describeExternal(entry), instance: entry.instance };
  },

  format: ({ name, backend, pid }) => ({ out: `${name} is registered: ${backend}, process ${pid}.\n` }),
});

/** The nearest client above the caller, through any shells in between. */
function findClient({ app, pid: caller }: Call, wanted: string | undefined): { pid: number; client: string } {
  const names = wanted ? [wanted.toLowerCase()] : agentClients(app.settings.current).map(({ name }) => name);
  for (const pid of ancestryOf(caller ?? 0).slice(1)) {
    // The second word is the script, for a client that an interpreter runs.
    const client = commandOfProcess(pid)
      .slice(0, 2)
      .map((word) => basename(word))
      .find((word) => names.includes(word));
    if (client) return { pid, client };
  }
  throw new CrewError("No agent client runs this command. Give the client's process id with --pid.");
}
