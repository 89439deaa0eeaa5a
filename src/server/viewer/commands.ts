import type { CommandJobs } from '../../catalog/job.ts';
import { type Call, callerOf } from '../../crew/call.ts';
import { paneEnvironment } from '../../project/environment.ts';
import type { JobOptions } from '../../project/jobs.ts';
import type { Outcome } from '../../protocol/command.ts';
import type { TaskJobs } from '../../tasks/jobs.ts';
import type { Host, PerformOptions } from '../../ui/view.ts';
import type { App } from '../app.ts';
import { dispatch, serverCommandNamed } from '../dispatch.ts';

/** How a dashboard runs commands: those of the server in place, and all others as jobs. */
export function viewerCommands(call: Call<App>): Pick<Host, 'perform' | 'request' | 'look' | 'saveComment'> {
  const { app } = call;
  const asPerson = (task: unknown, onProgress?: JobOptions['onProgress']): JobOptions => {
    const own = app.runner.environments.of([task].flat().find((id) => typeof id === 'string'));
    // The person's signing key may be behind a newer SSH connection than the one that started the task.
    const env = own ? { ...own, ...app.sshAgent.follow(call.env) } : paneEnvironment(call.env);
    return { env, caller: callerOf(call), onProgress };
  };

  async function perform(name: string, args: Record<string, unknown>, options: PerformOptions = {}) {
    const command = await serverCommandNamed(name);
    if (!command) {
      const job = () => app.jobs.of<CommandJobs>()('command', { name, args }, asPerson(args.task, options.onProgress));
      // The person may leave the dashboard while the job runs.
      return app.keepAliveDuring(() => job().finally(() => app.runner.drive())) as never;
    }
    const signal = options.outlastsView ? new AbortController().signal : call.signal;
    const value = await dispatch(name, args, { ...call, signal, openView: undefined });
    app.publish();
    return { ...command.format?.(value, args as never), value } as Outcome<never>;
  }

  const run = app.jobs.of<TaskJobs>();
  return {
    perform,
    request: async (name, args) => (await perform(name, args)).value!,
    look: (id, options) => run('look', { id, ...options }, asPerson(id)),
    saveComment: (id, comment) => app.keepAliveDuring(() => run('saveComment', { id, comment }, asPerson(id))),
  };
}
