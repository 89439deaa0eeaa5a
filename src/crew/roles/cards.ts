import type { Role } from '../../protocol/members.ts';
import { dutiesIn } from '../records/skills.ts';
import { formOf, type VerbName } from './verbs.ts';

const VERBS: Record<Role, VerbName[]> = {
  coordinator: ['ASSIGN', 'VERIFY', 'CENSUS', 'PING', 'RELEASE'],
  worker: ['HELLO', 'STATUS', 'RESULT', 'VERDICT'],
  tester: ['HELLO', 'VERDICT'],
};

/** What a member is told when its role begins or ends. */
export const roleCard = (role: Role | undefined): string => `crew: ${role ?? 'no role'}. ${roleRules(role)}`;

/** crew enforces these rules itself. Telling them only saves the member from being refused. */
export function roleRules(role: Role | undefined): string {
  if (!role) return 'Its rules no longer apply to you.';
  const forms = [...VERBS[role], 'ASK', 'ANSWER', 'NOTICE'] as const;
  const to = role === 'coordinator' ? ' to such a member' : ' to the coordinator';
  return [
    `${dutiesIn(role)} Start no subagents. Begin a message${to} with one of:`,
    ...forms.map((verb) => `- ${formOf(verb)}`),
  ].join('\n');
}
