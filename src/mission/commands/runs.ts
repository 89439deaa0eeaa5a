// The command `crew runs`.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { listing } from '../../protocol/table.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { pipelineId } from './shared/pipelines.ts';

const HEAD = ['PIPELINE', 'MODE', 'STATUS', 'REQUEST', ''];

export default serverCommand({
  summary: 'List the pipelines, or report on one',
  topic: 'Pipelines',
  params: { run: { ...pipelineId, required: false } },
  server: 'stored',
  isRepeatable: true,
  isTool: true,

  run({ run: name }, { app: { runs }, actor }: Call<PipelineParts>) {
    if (name === undefined) return runs.all.map((pipeline) => runs.describe(pipeline));
    const pipeline = runs.get(name);
    if (pipeline.ended && !pipeline.isSeen && actor.kind === 'person') runs.save({ ...pipeline, isSeen: true });
    return runs.report(pipeline);
  },

  format(result) {
    if ('report' in result) return { out: result.report };
    const rows = result.map(({ id, mode, status, request, note }) => [id, mode, status, request.slice(0, 50), note]);
    return listing(HEAD, rows, 'No pipelines. Begin one with crew do REQUEST.');
  },

  withoutServer: ({ run: name }) => (name === undefined ? [] : undefined),
});
