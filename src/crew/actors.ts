import { type Actor, OUTSIDE_AGENT, PERSON } from '../protocol/members.ts';
import type { Environment } from '../protocol/wire.ts';
import { SHELL } from './clients/registry.ts';
import { hasAgentMarker } from './environment.ts';
import type { Members } from './members.ts';

/** Who runs a command, by its environment. This guards against a careless agent, not a hostile process. */
export function identify(env: Environment, members: Members): Actor {
  const member = members.withToken(env.CREW_TOKEN);
  const isOwnShell = member?.adapter === SHELL && member.entry.summonedBy === PERSON.name;
  if (member && !isOwnShell) return { kind: 'member', name: member.name };
  // A token that nobody holds belongs to something that a former member left behind.
  const isStray = !member && Boolean(env.CREW_TOKEN || env.CREW_AGENT);
  return isStray || hasAgentMarker(env) ? OUTSIDE_AGENT : PERSON;
}
