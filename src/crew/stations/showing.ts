// Between what this crew's views and commands show, and what stations tell each other.

import { membersOf } from '../../project/ask-server.ts';
import type { MemberInfo } from '../../protocol/members.ts';
import type { Need } from '../../protocol/snapshot.ts';
import { addressOf, type Peer, type Showing } from '../../protocol/stations.ts';
import type { CrewParts } from '../call.ts';
import { isListening } from '../mail/targets.ts';

/** Every station can read this, so it holds no folder and no message's text. */
export function showingOf({ members }: CrewParts, needs: Need[]): Showing {
  return {
    members: members.all.map((member) => {
      const { name, client, state, outcome, role, since } = member.info;
      return { name, client, state, outcome, role, since: Math.round(since), isListening: isListening(member) };
    }),
    needs: needs.map(({ id, kind, subject, text, member, since }) => ({
      ...{ id: id.slice(0, 100), kind, subject, member, since: Math.round(since) },
      text: kind === 'undelivered' || kind === 'mail' ? 'a message waits for the person' : text.slice(0, 200),
    })),
  };
}

/** The members of all other crews, here and on other stations, each under its address. */
export async function membersElsewhere({ crews, project, stations }: CrewParts): Promise<MemberInfo[]> {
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
  return peer.members.map(({ name, isListening: _, ...member }) => ({
    ...member,
    name: `${addressOf(peer)}:${name}`,
    detail: peer.isOnline ? null : 'offline',
    ...{ resetsAt: null, pid: null, cwd: '', backend: 'station', persona: null, task: null, slot: 0 },
    permissions: 'normal',
  }));
}
