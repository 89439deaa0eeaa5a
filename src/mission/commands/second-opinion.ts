// The command `crew second-opinion`.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { client } from '../../protocol/params.ts';
import { begin } from '../pipeline/progress.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { SECOND_OPINION } from '../pipeline/steps.ts';
import { checkClients, describeProgress, drivePipeline, pipelineId } from './shared/pipelines.ts';

export default serverCommand({
  summary: "Have a fresh member, on the reviewers' client, judge a pipeline that has ended",
  topic: 'Pipelines',
  params: { run: { ...pipelineId, required: false, help: 'The pipeline; the latest by default' }, client },
  server: 'stored',
  personOnly: true,

  async run({ run: name, client }, call: Call<PipelineParts>) {
    const { runs } = call.app;
    const pipeline = runs.get(name);
    if (!pipeline.ended)
      throw new CrewError(`Pipeline ${pipeline.id} has not ended: ${runs.describe(pipeline).note}.`, 'failed');
    const later = runs.all.findLast(({ folder }) => folder === pipeline.folder)!;
    if (later !== pipeline)
      throw new CrewError(`Pipeline ${later.id} has used ${pipeline.folder} since. Ask about that one.`, 'failed');
    const crewing = { ...pipeline.crewing, reviewClient: client ?? pipeline.crewing.reviewClient };
    checkClients(call, crewing);
    const steps = [...pipeline.steps.filter(({ persona }) => persona), SECOND_OPINION];
    const { [steps.length - 1]: _, ...results } = pipeline.results;
    const reopened = { ...pipeline, steps, results, crewing, ended: undefined, isSeen: undefined };
    return drivePipeline(runs.save(begin(reopened, steps.length - 1)), call);
  },

  format: describeProgress,
});
