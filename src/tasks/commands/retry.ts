import { task } from '../../protocol/params.ts';
import { retry } from '../steps.ts';
import { taskCommand } from './shared/context.ts';
import { continueTask, reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Let a blocked task go on',
  topic: 'Tasks',
  params: {
    task,
    rounds: { type: 'number', value: 'N', help: 'More rounds of review; 1 by default if they ran out' },
  },
  personOnly: true,

  run: async ({ task, rounds }, { find, caller }) =>
    reportStatus(await continueTask(retry(find(task), rounds, caller.name), 'renew')),
});
