import type { Role } from '../../protocol/members.ts';
import { formOf, type VerbName } from './verbs.ts';

const DUTIES: Record<Role, [text: string, verbs: VerbName[]]> = {
  coordinator: [
    'You route work and write no code. Give each worker files that nobody else has. Have every result verified by a tester, or by another worker if there is none. Only you commit, and crew asks the person about each commit.',
    ['ASSIGN', 'VERIFY', 'CENSUS', 'PING', 'RELEASE'],
  ],
  worker: [
    'You build what the coordinator assigns, in the files that it names. Check your own work, count your attempts, and report the result with evidence. Do not commit, push or switch branches in a shared checkout. Answer CENSUS or PING with HELLO, and VERIFY with VERDICT.',
    ['HELLO', 'STATUS', 'RESULT', 'VERDICT'],
  ],
  tester: [
    'You check claims by exercising them, in a browser where there is an interface, and you write no files. Answer CENSUS or PING with HELLO.',
    ['HELLO', 'VERDICT'],
  ],
};

/** What a member is told about its role. crew enforces the rules; this only saves it from running into them. */
export function roleCard(role: Role | undefined): string {
  if (!role) return 'crew: no role. Its rules no longer apply to you.';
  const [duties, verbs] = DUTIES[role];
  const forms = [...verbs, 'ASK', 'ANSWER', 'NOTICE'] as const;
  const to = role === 'coordinator' ? '' : ' to the coordinator';
  return [
    `crew: ${role}. ${duties} Start no subagents. Begin a message${to} with one of:`,
    ...forms.map((verb) => `- ${formOf(verb)}`),
  ].join('\n');
}
