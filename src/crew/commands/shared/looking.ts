import { CrewError } from '../../../protocol/errors.ts';
import { type MemberInfo, PERSON } from '../../../protocol/members.ts';
import { type Call, type CrewParts, isConfined } from '../../call.ts';
import type { Member } from '../../member.ts';

export function describeMember({ roles }: CrewParts, member: Member): MemberInfo {
  const task = roles.assignments.open.findLast(({ worker, verifier }) => [worker, verifier].includes(member.name));
  return { ...member.info, task: member.entry.task ?? task?.id ?? null };
}

/** The person's shell shows things that a member's client would have had to ask for. */
export function requireReadable(call: Call, { name, adapter, entry }: Member): void {
  if (isConfined(call) && adapter.kind === 'shell' && entry.summonedBy === PERSON.name)
    throw new CrewError(`${name} is the person's own shell. Ask them for what you need from it.`, 'failed');
}
