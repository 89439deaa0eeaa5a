import { lines } from '../../protocol/table.ts';
import { describeConflict } from '../../protocol/tasks.ts';
import { listTasks } from '../task.ts';
import { conflictsAmong } from '../worktrees/conflicts.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: 'List the live branches that would conflict with each other',
  topic: 'Checks',
  params: {},
  isRepeatable: true,
  isTool: true,
  doing: 'Trying the branches together',

  run(_, context) {
    const conflicts = conflictsAmong(context, listTasks(context).tasks);
    return {
      value: conflicts,
      out: lines(conflicts.map(describeConflict)),
      note: conflicts.length > 0 ? '' : 'No two live branches conflict.',
    };
  },
});
