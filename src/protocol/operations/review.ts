import type { Operation } from '../declare.ts';
import { LIMITS } from '../limits.ts';
import { person, task } from './params.ts';

const diff = {
  task,
  new: { type: 'boolean', help: 'Only what changed since the commit that you looked at before' },
  context: { type: 'number', value: 'LINES', help: 'Unchanged lines around each change; 3 by default' },
} as const;

export const REVIEW_OPERATIONS = {
  card: {
    summary: 'Show a task with its evidence and its diff',
    params: { task, brief: { type: 'boolean', help: 'Leave out a long diff' } },
    server: 'none',
  },
  diff: {
    summary: "Print a task's diff",
    params: diff,
    examples: ['crew diff 7 --new', 'crew diff 7 | delta'],
    server: 'none',
  },
  comments: {
    summary: "List your unsent comments on a task's diff, or send the work back with them",
    params: {
      task,
      message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, help: 'Sent before the comments' },
      send: { type: 'boolean', help: 'Send them to the worker, in one message' },
      seen: { type: 'string', value: 'ID', help: 'Only if the task is still as crew card showed it' },
    },
    examples: ['crew comments 7 --send "Nearly there"'],
    ...person,
  },
  look: {
    summary: "Print a diff's facts as a line of JSON, and then the diff",
    params: { ...diff, pin: { type: 'string', value: 'JSON', help: 'The commits of an earlier look, to show again' } },
    ...person,
    hidden: true,
  },
  'save-comment': {
    summary: 'Add, change or delete a comment on a diff',
    params: { task, comment: { type: 'string', positional: true, required: true, help: 'The comment, as JSON' } },
    ...person,
    hidden: true,
  },
} as const satisfies Record<string, Operation>;
