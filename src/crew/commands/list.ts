import { membersOf } from '../../project/ask-server.ts';
import type { MemberInfo } from '../../protocol/members.ts';
import { addressOf, type Peer } from '../../protocol/stations.ts';
import { age, listing } from '../../protocol/table.ts';
import { oneLine } from '../../protocol/text.ts';
import type { CrewParts } from '../call.ts';
import { serverCommand } from '../server-command.ts';
import { describeExternal, describeMember } from './shared/members.ts';

export default serverCommand({
  summary: 'List the members and their states',
  topic: 'Members',
  params: { all: { type: 'boolean', help: 'Those of other crews and stations too, by address' } },
  examples: ['crew list --json'],
  server: ({ all }) => (all ? 'start' : 'running'),
  isRepeatable: true,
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
        const status = remark ? `${state}: ${remark}` : state;
        return [String(slot || '-'), name, client, `${role ?? '-'} ${task ?? ''}`, status, age(since), cwd];
      }),
      'No members are running. Start one with crew summon NAME, or bring back stopped ones with crew resume.',
    ),

  withoutServer: () => [],
});

/** The members of all other crews, here and on other stations, each under its address. */
async function membersElsewhere({ crews, project, stations }: CrewParts): Promise<MemberInfo[]> {
  const others = crews.all.filter(({ stateDir }) => stateDir !== project.stateDir);
  const near = await Promise.all(
    others.map(async (crew) => {
      const members = await membersOf(crew).catch(() => []);
      return members.map((each) => ({ ...each, name: `${crew.name}:${each.name}` }));
    }),
  );
  await stations.link?.ready;
  return [...near.flat(), ...stations.peers.flatMap(membersOfPeer)];
}

function membersOfPeer(peer: Peer): MemberInfo[] {
  const unknown = { resetsAt: null, pid: null, cwd: '', persona: null, task: null, slot: 0 };
  const detail = peer.isOnline ? null : 'offline';
  return peer.members.map(({ name, isListening: _, ...member }) => {
    return {
      ...member,
      name: `${addressOf(peer)}:${name}`,
      detail,
      ...unknown,
      backend: 'station',
      permissions: 'normal',
    };
  });
}
