import { name, task } from '../../protocol/params.ts';
import { logEvent } from '../transitions.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: 'Append an event to the cost log',
  topic: 'For agents',
  params: { task, event: { ...name, help: 'What happened' } },

  run: ({ task, event }, { find }) => ({ value: logEvent(find(task), event) ?? null }),
});
