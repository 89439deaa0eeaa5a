import type { TaskContext } from '../../tasks/commands/shared/context.ts';
import { Documents } from './documents.ts';
import type { Run } from './run.ts';
import { draftTask } from './task-loop.ts';

export const PIPELINE_JOBS = {
  /** Returns the id of the new task. */
  draft: async ({ run }: { run: Run }, { project }: TaskContext) =>
    (await draftTask(run, project, new Documents(project, run))).id,
};

export type PipelineJobs = typeof PIPELINE_JOBS;
