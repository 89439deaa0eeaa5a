import type { OperationName } from '../protocol/operations.ts';

/** A kind of thing that an argument names. Completion offers those there are, and help has a sample of each. */
export type Subject = 'member' | 'target' | 'task' | 'client' | 'role' | 'persona' | 'skill' | 'mode' | 'path';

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
/** Elsewhere, NAME is a new name. */
const NAMES_A_MEMBER = ['attach', 'screen', 'keys', 'wait', 'reset', 'release', 'resume', 'deregister'];

export function subjectOf(op: OperationName, argument: string): Subject | undefined {
  if (argument !== 'name') return BY_ARGUMENT[argument];
  if (NAMES_A_MEMBER.includes(op)) return 'member';
  if (op.startsWith('persona ') && op !== 'persona add') return 'persona';
  return op === 'skill show' ? 'skill' : undefined;
}
