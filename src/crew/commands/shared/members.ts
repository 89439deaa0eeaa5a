// For the commands that show members: how a member is described, and who may read its screen.
import { adapterForCommand, SHELL } from '../../../clients/programs.ts';
import { CrewError } from '../../../protocol/errors.ts';
import { type MemberInfo, PERSON } from '../../../protocol/members.ts';
import { type Call, type CrewParts, isConfined } from '../../call.ts';
import type { External } from '../../externals.ts';
import type { Member } from '../../member.ts';
import type { RosterEntry } from '../../roster.ts';

export function describeMember({ roles }: CrewParts, member: Member): MemberInfo {
  const task = roles.assignments.open.findLast(({ worker, verifier }) => [worker, verifier].includes(member.name));
  return { ...member.info, task: member.entry.task ?? task?.id ?? null };
}

export function describeExternal({ name, client, pid, cwd, since }: External): MemberInfo {
  const unknown = { role: null, task: null, persona: null, detail: null, resetsAt: null, outcome: null, slot: 0 };
  return { name, client, state: 'unknown', pid, cwd, backend: 'external', since, permissions: 'normal', ...unknown };
}

/** The person's shell may show things that an agent could not read without asking. */
export function requireReadable(call: Call, entry: RosterEntry): void {
  const { name, client, command, summonedBy } = entry;
  const isShell = command ? adapterForCommand(command).kind === 'shell' : client === SHELL.name;
  if (isConfined(call) && isShell && summonedBy === PERSON.name)
    throw new CrewError(`${name} is the person's own shell. Ask them for what you need from it.`, 'failed');
}
