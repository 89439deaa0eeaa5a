import { client, task } from '../../../protocol/params.ts';

export const optionalTask = {
  ...task,
  required: false,
  help: "An id, a slug or a path; the caller's own task by default",
} as const;

export const seen = { type: 'string', value: 'ID', help: 'Only if the task is still as crew card showed it' } as const;

export const reviewClient = {
  ...client,
  help: "The reviewers' client, or person for yourself; the workers' by default",
} as const;
