import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { client } from '../../protocol/params.ts';
import { begin } from '../pipeline/progress.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { SECOND_OPINION } from '../pipeline/steps.ts';
import { checkClients, describeProgress, driveRun, runId } from './shared/pipelines.ts';

export default serverCommand({
  summary: "Have a fresh member, on the reviewers' client, judge a pipeline that has ended",
  topic: 'Pipelines',
  params: { run: { ...runId, required: false, help: 'The pipeline; the latest by default' }, client },
  server: 'stored',
  personOnly: true,

  async run({ run: name, client }, call: Call<PipelineParts>) {
    const { runs } = call.app;
    const run = runs.get(name);
    if (!run.ended) throw new CrewError(`Run ${run.id} has not ended: ${runs.describe(run).note}.`, 'failed');
    const later = runs.all.findLast(({ folder }) => folder === run.folder)!;
    if (later !== run)
      throw new CrewError(`Run ${later.id} has used ${run.folder} since. Ask about that one.`, 'failed');
    const crewing = { ...run.crewing, reviewClient: client ?? run.crewing.reviewClient };
    checkClients(call, crewing);
    const steps = [...run.steps.filter(({ persona }) => persona), SECOND_OPINION];
    const { [steps.length - 1]: _, ...results } = run.results;
    const reopened = { ...run, steps, results, crewing, ended: undefined, isSeen: undefined };
    return driveRun(runs.save(begin(reopened, steps.length - 1)), call);
  },

  format: describeProgress,
});
