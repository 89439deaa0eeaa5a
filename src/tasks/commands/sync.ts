import type { Outcome } from '../../protocol/command.ts';
import { EXIT } from '../../protocol/errors.ts';
import type { TaskInfo } from '../../protocol/tasks.ts';
import { hasOpenPull, syncPull } from '../pulls/sync.ts';
import { listTasks, type Task } from '../task.ts';
import { optionalTask, taskCommand } from './shared/context.ts';
import { dismiss, reportAll, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Take in what has happened to open pull requests',
  topic: 'Checks',
  params: { task: { ...optionalTask, help: 'Only this task' } },
  doing: 'Looking at the pull requests',

  async run({ task: name }, context) {
    const open = name === undefined ? listTasks(context).tasks.filter(hasOpenPull) : [context.find(name)];
    const reports = [];
    for (const task of open) reports.push(await syncAndReport(task, context.caller.name));
    return reportAll(reports, 'No pull request is open.');
  },
});

export async function syncAndReport(before: Task, by: string): Promise<Outcome<TaskInfo>> {
  const task = await syncPull(before, by);
  const remark = task.record.merged && !before.record.merged ? await dismiss(task) : '';
  return { ...reportStatus(task, remark), exitCode: task.record.pull?.problem ? EXIT.unreachable : 0 };
}
