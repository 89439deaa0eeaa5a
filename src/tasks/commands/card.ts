import { task } from '../../protocol/params.ts';
import { fullCardOf } from '../board/card.ts';
import { listTasks } from '../task.ts';
import { taskCommand } from './shared/context.ts';
import { cardText, clientsOf } from './shared/report.ts';

export default taskCommand({
  summary: 'Show a task with its evidence and its diff',
  topic: 'Tasks',
  params: { task, brief: { type: 'boolean', help: 'Leave out a long diff' } },

  async run({ task: name, brief }, context) {
    const task = context.find(name);
    const card = { ...(await fullCardOf(task, listTasks(context).tasks, brief)), clients: await clientsOf(task) };
    return { value: card, out: cardText(card) };
  },
});
