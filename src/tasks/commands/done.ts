import { describeTask } from '../board/board.ts';
import { handOver } from '../steps.ts';
import { optionalTask, ownTask, taskCommand } from './shared/context.ts';
import { END_TURN, gateAndReport } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Hand work over to be committed, gated and reviewed',
  topic: 'For agents',
  params: {
    task: optionalTask,
    message: { type: 'string', value: 'TEXT', help: "The commit message, if the task's title will not do" },
  },
  isTool: true,
  doing: 'Handing the work over',

  async run({ task: name, message }, context) {
    const task = handOver(ownTask(context, name), message ?? '', context.caller.name);
    if (task.record.crewing)
      return { value: describeTask(task, []), out: `Task ${task.id} is handed over. Change nothing more. ${END_TURN}` };
    return gateAndReport(task, context);
  },
});
