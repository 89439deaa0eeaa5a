import { ROLE_NAMES, type Role } from '../../protocol/members.ts';

// Each phrase must open the prompt. A role limits a member, so a passing mention must not start or end a role.
const PHRASES: [RegExp, Role | 'none'][] = [
  [/^stop (crew|coordinating|working|testing)( now| please)?[.!]*$/, 'none'],
  [
    /^(coordinate|orchestrate) (this|the (crew|work|others))\b|^(act as|you are|be) (the|a|our) coordinator\b/,
    'coordinator',
  ],
  [/^(act as|you are|be) (the|a|our) worker\b|^(you )?take orders from\b/, 'worker'],
  [/^(act as|you are|be) (the|a|our) tester\b|^(you )?test what the others\b/, 'tester'],
];

/** The role that the person's words give or end. */
export function roleInPrompt(prompt: string): Role | 'none' | undefined {
  const text = prompt
    .slice(0, 200)
    .trim()
    .toLowerCase()
    .replace(/^please,? /, '');
  const argument = /^\/?crew:? (\w+)$/.exec(text)?.[1];
  return ROLE_NAMES.get(argument ?? '') ?? PHRASES.find(([pattern]) => pattern.test(text))?.[1];
}
