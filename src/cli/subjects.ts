import type { Param, Subject } from '../protocol/command.ts';

const BY_ARGUMENT: Record<string, Subject> = {
  ...{
    member: 'member',
    target: 'target',
    task: 'task',
    after: 'task',
    role: 'role',
    persona: 'persona',
    mode: 'mode',
  },
  ...{ client: 'client', reviewClient: 'client', leadClient: 'client' },
  ...{ file: 'path', files: 'path', path: 'path', dir: 'path', cwd: 'path', output: 'path', creds: 'path', ca: 'path' },
};

/** The kind of thing that an argument names. Completion offers those there are, and help has a sample of each. */
export function subjectOf(argument: string, { subject }: Param): Subject | undefined {
  return subject ?? BY_ARGUMENT[argument];
}
