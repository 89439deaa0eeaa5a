// Parameters that several features' commands have.
import { LIMITS } from './limits.ts';
import { PERMISSIONS } from './members.ts';

export const name = { type: 'string', positional: true, required: true, help: 'The member' } as const;
export const member = { ...name, subject: 'member' } as const;
export const task = { ...name, help: 'An id, a slug or a path' } as const;
export const id = { type: 'string', positional: true, required: true, help: 'Its id' } as const;
export const client = { type: 'string', value: 'C', help: 'The agent client, or shell' } as const;
export const timeout = { type: 'number', value: 'SECONDS', help: 'Give up after this long' } as const;
export const count = { type: 'number', short: 'n', value: 'N', help: 'How many; 50 by default' } as const;
export const permissions = { type: 'string', value: 'P', choices: PERMISSIONS } as const;
export const yes = { type: 'boolean', help: 'Do not ask first' } as const;

export const DEFAULT_COUNT = 50;

export const text = (help: string) =>
  ({ type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, help }) as const;
export const dryRun = { type: 'boolean', help: 'Only say what would be removed' } as const;
