import { name, task } from '../../protocol/params.ts';
import { prove } from '../steps.ts';
import { taskCommand } from './shared/context.ts';
import { reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Say that a task works in the environment that it waited for',
  topic: 'Checks',
  params: { task, env: { ...name, help: 'The environment' } },
  personOnly: true,

  run: ({ task, env }, { find, caller }) => reportStatus(prove(find(task), env, caller.name)),
});
