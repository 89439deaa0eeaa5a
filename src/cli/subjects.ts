import type { Param, Subject } from '../protocol/command.ts';

const ARGUMENT_NAMES: [Subject, string[]][] = [
  ['member', ['member']],
  ['target', ['target']],
  ['task', ['task', 'after']],
  ['role', ['role']],
  ['persona', ['persona']],
  ['mode', ['mode']],
  ['client', ['client', 'reviewClient', 'leadClient']],
  ['path', ['file', 'files', 'path', 'dir', 'cwd', 'output', 'creds', 'ca']],
];

/** The kind of thing that an argument names, for completion and for the examples in help. */
export function subjectOf(argument: string, { subject }: Param): Subject | undefined {
  return subject ?? ARGUMENT_NAMES.find(([, names]) => names.includes(argument))?.[0];
}
