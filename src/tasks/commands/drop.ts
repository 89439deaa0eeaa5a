import { confirm } from '../../base/prompt.ts';
import { kindOf } from '../../protocol/errors.ts';
import { task, yes } from '../../protocol/params.ts';
import { hasOpenPull } from '../pulls/sync.ts';
import { drop } from '../steps.ts';
import { reload, type Task } from '../task.ts';
import { requireStage } from '../transitions.ts';
import { taskCommand } from './shared/context.ts';
import { dismiss, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Give a task up; its branch and any edits are kept',
  topic: 'Tasks',
  params: { task, yes },
  personOnly: true,
  doing: 'Dropping the task',

  async run({ task: name, yes }, { find, caller }) {
    const task = find(name);
    requireStage(task, 'drop');
    await confirm(`Drop task ${task.id}? Its branch and any edits are kept.`, yes);
    const dropped = dropLatest(task, caller.name);
    const pull = hasOpenPull(task) ? `${task.record.pull!.url} is still open. ` : '';
    return reportStatus(dropped, pull + (await dismiss(dropped)));
  },
});

/** Tries again if the runner changes the task at the same moment, since the person's decision still holds. */
function dropLatest(task: Task, by: string): Task {
  try {
    return drop(reload(task), by);
  } catch (error) {
    if (kindOf(error) === 'outdated') return dropLatest(task, by);
    throw error;
  }
}
