// Work on tasks that runs git or a repository's commands. The server runs each job in a separate process.

import { getPriority, setPriority } from 'node:os';
import type { SandboxRequest } from '../project/sandbox/spec.ts';
import type { Comment } from '../protocol/diff.ts';
import { PERSON } from '../protocol/members.ts';
import { allowAndGoOn } from './allow.ts';
import { fullCardOf } from './board/card.ts';
import type { TaskContext } from './commands/shared/context.ts';
import { syncAndReport } from './commands/sync.ts';
import { dispatch, prepareMemberWorktree } from './dispatch.ts';
import { extensions } from './extensions.ts';
import { finishStep } from './finish-step.ts';
import { isSandboxOff, startTrustedSandbox } from './gate/sandbox.ts';
import { type Look, look } from './review/look.ts';
import { saveComment } from './review/review-notes.ts';
import { reviewerBrief, workerBrief } from './runner/briefs.ts';
import { listTasks } from './task.ts';
import { conflictsAmong } from './worktrees/conflicts.ts';

type Of = { id: string };
const LOW_PRIORITY = 19;

export const TASK_JOBS = {
  async start({ id }: Of, { find, caller, progress }: TaskContext) {
    await dispatch(find(id), caller.name, progress);
  },

  async settle({ id }: Of, { find, caller, progress }: TaskContext) {
    await finishStep(find(id), caller.name, progress);
  },

  async sync({ id }: Of, { find, caller }: TaskContext) {
    await syncAndReport(find(id), caller.name);
  },

  /** The brief for the worker or, in a review, the reviewer. */
  async brief({ id }: Of, { find }: TaskContext) {
    const task = find(id);
    const reader = task.record.status === 'review' ? 'reviewer' : 'worker';
    const sections = (await extensions.load()).flatMap(({ brief }) => brief?.(task, reader) ?? []);
    return reader === 'worker'
      ? workerBrief(task, sections)
      : reviewerBrief(task, await fullCardOf(task, []), sections);
  },

  card: ({ id }: Of, { find }: TaskContext) => fullCardOf(find(id), []),

  look: ({ id, ...options }: Of & Look, { find, caller }: TaskContext) => look(find(id), options, caller),

  saveComment: async ({ id, comment }: Of & { comment: Comment }, { find }: TaskContext) =>
    (await saveComment(find(id), comment)).comments,

  conflicts(_: object, context: TaskContext) {
    // Only a warning depends on this job.
    setPriority(Math.max(getPriority(), LOW_PRIORITY));
    return conflictsAmong(context, listTasks(context).tasks);
  },

  sandbox: (request: SandboxRequest, context: TaskContext) => startTrustedSandbox(context, request),

  allow: ({ what }: { what: string[] }, context: TaskContext) => allowAndGoOn(context, what, PERSON.name),

  isSandboxOff: (_: object, context: TaskContext) => isSandboxOff(context),

  worktree: ({ name }: { name: string }, context: TaskContext) =>
    prepareMemberWorktree(context, name, context.progress),
};

export type TaskJobs = typeof TASK_JOBS;
