// The command `crew abandon`.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { describeProgress, pipelineId } from './shared/pipelines.ts';

export default serverCommand({
  summary: 'End a pipeline; its documents and its task stay',
  topic: 'Pipelines',
  params: { run: pipelineId },
  server: 'stored',
  personOnly: true,

  run({ run: name }, { app: { runs } }: Call<PipelineParts>) {
    const pipeline = runs.get(name);
    if (pipeline.ended) throw new CrewError(`Pipeline ${pipeline.id} has ended already: ${pipeline.ended}.`, 'failed');
    const notes = pipeline.task
      ? [...pipeline.notes, `Task ${pipeline.task} goes on as an ordinary task, unless you drop it.`]
      : pipeline.notes;
    return runs.describe(runs.save({ ...pipeline, notes, halt: undefined, ended: 'abandoned', isSeen: true }));
  },

  format: describeProgress,
});
