import { SHELL } from '../clients/programs.ts';
import { hasAgentMarker } from '../project/environment.ts';
import { type Actor, OUTSIDE_AGENT, PERSON, RUNNER } from '../protocol/members.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Member } from './member.ts';
import type { Members } from './members.ts';

/** The member that a process belongs to. The process's ancestors decide first, and then its token. */
export function memberBehind(env: Environment, ancestry: number[], members: Members): Member | undefined {
  return members.all.find(({ pane }) => !pane.exit && ancestry.includes(pane.pid)) ?? members.withToken(env.CREW_TOKEN);
}

/** Who runs a command. This guards against a careless agent, not a hostile process. */
export function identify(env: Environment, member: Member | undefined, external?: { name: string }): Actor {
  // A gate's commands have no authority, even when the person or a reviewer started the gate.
  if (env.CREW_AGENT === RUNNER.name) return OUTSIDE_AGENT;
  const isOwnShell = member?.adapter === SHELL && member.entry.summonedBy === PERSON.name;
  if (member && !isOwnShell) return { kind: 'member', name: member.name };
  if (external) return { ...OUTSIDE_AGENT, name: external.name };
  // A token that no member holds comes from a process that a former member left running.
  const isStray = !member && Boolean(env.CREW_TOKEN || env.CREW_AGENT);
  return isStray || hasAgentMarker(env) ? OUTSIDE_AGENT : PERSON;
}
