import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { describeProgress, runId } from './shared/pipelines.ts';

export default serverCommand({
  summary: 'End a pipeline; its documents and its task stay',
  topic: 'Pipelines',
  params: { run: runId },
  server: 'stored',
  personOnly: true,

  run({ run: name }, { app: { runs } }: Call<PipelineParts>) {
    const run = runs.get(name);
    if (run.ended) throw new CrewError(`Run ${run.id} has ended already: ${run.ended}.`, 'failed');
    const notes = run.task
      ? [...run.notes, `Task ${run.task} goes on as an ordinary task, unless you drop it.`]
      : run.notes;
    return runs.describe(runs.save({ ...run, notes, halt: undefined, ended: 'abandoned', isSeen: true }));
  },

  format: describeProgress,
});
