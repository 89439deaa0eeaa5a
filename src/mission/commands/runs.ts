import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { listing } from '../../protocol/table.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { runId } from './shared/pipelines.ts';

export default serverCommand({
  summary: 'List the pipelines, or report on one',
  topic: 'Pipelines',
  params: { run: { ...runId, required: false } },
  server: 'stored',
  isTool: true,

  run({ run: name }, { app: { runs }, actor }: Call<PipelineParts>) {
    if (name === undefined) return runs.all.map((run) => runs.describe(run));
    const run = runs.get(name);
    if (run.ended && !run.isSeen && actor.kind === 'person') runs.save({ ...run, isSeen: true });
    return runs.report(run);
  },

  format(runs) {
    if ('report' in runs) return { out: runs.report };
    const rows = runs.map(({ id, mode, status, request, note }) => [id, mode, status, request.slice(0, 50), note]);
    return listing(['RUN', 'MODE', 'STATUS', 'REQUEST', ''], rows, 'No runs. Begin one with crew do REQUEST.');
  },

  withoutServer: ({ run }) => (run === undefined ? [] : undefined),
});
