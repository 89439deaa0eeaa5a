import { basename } from 'node:path';
import { ancestryOf, commandOfProcess } from '../../base/process-identity.ts';
import { agentClients } from '../../clients/registry.ts';
import { describeExternal } from '../../crew/externals.ts';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Call, Handlers } from '../call.ts';
import { describeMember } from '../snapshot.ts';

export const externalHandlers = {
  register({ name, client, backend, pid }, call) {
    const { app, member, cwd } = call;
    const own = app.members.find(name);
    // A hook that registers a member which crew launched changes nothing.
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

  deregister({ name, instance }, { app }) {
    if (app.members.roster.find(name))
      throw new CrewError(`${name} runs in one of crew's own terminals. Use crew release.`);
    const entry = app.externals.find(name);
    if (!entry && instance === undefined)
      throw new CrewError(`No external member is named "${oneLine(name, 60)}". See crew list.`);
    const removed = entry !== undefined && (instance ?? entry.instance) === entry.instance;
    if (removed) app.externals.remove([entry]);
    return { name, removed };
  },
} satisfies Partial<Handlers>;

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
