import { CrewError, EXIT } from '../../protocol/errors.ts';
import { task } from '../../protocol/params.ts';
import { openRound } from '../steps.ts';
import { stageOf } from '../transitions.ts';
import { ownTask, taskCommand } from './shared/context.ts';
import { reportStatus } from './shared/outcome.ts';

export default taskCommand({
  summary: 'Open a round of review',
  topic: 'Checks',
  params: { task },

  run({ task: name }, context) {
    const { caller } = context;
    const found = ownTask(context, name);
    if (caller.kind !== 'person' && ['review', 'ready'].includes(stageOf(found.record)))
      throw new CrewError(
        `Task ${found.id} is in or past its review. Only the person may open another round.`,
        'failed',
      );
    const task = openRound(found, caller.name);
    return { ...reportStatus(task), exitCode: task.record.status === 'review' ? 0 : EXIT.failed };
  },
});
