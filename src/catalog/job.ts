// The process that the server starts for one job. `project/jobs.ts` is the other end.

import { once } from 'node:events';
import { PIPELINE_JOBS } from '../mission/pipeline/task-loop.ts';
import type { JobMessage, JobRequest } from '../project/jobs.ts';
import type { LocalCall } from '../project/local-command.ts';
import { findProject } from '../project/project.ts';
import { kindOf, messageOf } from '../protocol/errors.ts';
import { openTasks } from '../tasks/commands/shared/context.ts';
import { TASK_JOBS } from '../tasks/jobs.ts';
import { loadCommand } from './dispatch.ts';

const COMMAND_JOBS = {
  /** Any command that needs no server, for the dashboard or a member's tool. */
  command: async ({ name, args }: { name: string; args: object }, { caller, progress }: LocalCall) =>
    (await loadCommand(name)).perform(args as never, { name, caller, progress }),
};

export type CommandJobs = typeof COMMAND_JOBS;

export async function serveJob(): Promise<void> {
  const [{ name, args, caller }] = (await once(process, 'message')) as [JobRequest];
  // If the server is killed, the job goes on, so that it leaves no step half done.
  const send = (message: JobMessage) => new Promise((resolve) => process.send!(message, resolve));
  try {
    const project = findProject(process.cwd(), process.env);
    const call = { project, caller, progress: (progress: string) => void send({ progress }) };
    const jobs = { ...TASK_JOBS, ...PIPELINE_JOBS };
    const result =
      name === 'command'
        ? COMMAND_JOBS.command(args as never, call)
        : jobs[name as keyof typeof jobs](args as never, openTasks(call));
    await send({ result: await result });
  } catch (error) {
    await send({ error: messageOf(error), kind: kindOf(error) });
  }
}
