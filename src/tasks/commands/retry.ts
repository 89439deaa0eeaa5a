import { task } from '../../protocol/params.ts';
import { allowAndGoOn } from '../allow.ts';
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

  async run({ task: name, rounds }, context) {
    const { find, caller } = context;
    const task = find(name);
    const { needs } = task.record.blocked ?? {};
    const others = needs ? allowAndGoOn(context, needs, caller.name).tasks.filter((id) => id !== task.id) : [];
    for (const id of others) await continueTask(find(id));
    const retried = needs ? find(name) : retry(task, rounds, caller.name);
    return reportStatus(await continueTask(retried, 'renew'), needs && `Commands may now reach ${needs.join(', ')}.`);
  },
});
