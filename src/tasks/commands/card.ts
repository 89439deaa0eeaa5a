import { task } from '../../protocol/params.ts';
import { listTasks } from '../task.ts';
import { showCard } from './shared/card.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: 'Show a task with its evidence and its diff',
  topic: 'Tasks',
  params: { task, brief: { type: 'boolean', help: 'Leave out a long diff' } },
  isRepeatable: true,
  isTool: true,

  run: ({ task, brief }, context) => showCard(context.find(task), listTasks(context).tasks, brief),
});
