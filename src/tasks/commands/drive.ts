import { type Call, environmentOf } from '../../crew/call.ts';
import { resumeMember } from '../../crew/commands/shared/resume.ts';
import { serverCommand } from '../../crew/server-command.ts';
import type { TaskParts } from '../parts.ts';
import { jobKey } from '../runner/task-work.ts';

export default serverCommand({
  summary: 'Have the runner take the steps that are due',
  params: {
    task: { type: 'list', help: "Tasks that get the caller's environment, and whose stopped members are resumed" },
    renew: { type: 'boolean', help: 'Replace the environment that they have' },
    start: { type: 'boolean', help: 'Also wait for the worktrees that are being prepared for them' },
  },
  server: 'start',
  isRepeatable: true,

  async run({ task: ids = [], renew, start }, call: Call<TaskParts>) {
    const { runner, tasks, members } = call.app;
    for (const id of ids) runner.environments[renew ? 'set' : 'offer'](id, environmentOf(call));
    await runner.drive();
    if (start) {
      const queued = tasks.infos.filter(({ id, stage }) => ids.includes(id) && stage === 'approved');
      await Promise.all(queued.map(({ id }) => runner.inFlight.ended(jobKey(id))));
      await runner.drive();
    }
    const workers = tasks.infos.filter(({ id }) => ids.includes(id)).map(({ worker }) => worker);
    for (const entry of members.stopped.filter(({ task = '', name }) => ids.includes(task) || workers.includes(name)))
      await resumeMember(entry, call).catch(() => {
        // The member stays in Needs you as stopped. Resuming it from there shows the reason.
      });
    const staffed = tasks.infos.filter(({ worker }) => members.find(worker));
    return { workers: Object.fromEntries(staffed.map(({ id, worker }) => [id, worker])) };
  },
});
