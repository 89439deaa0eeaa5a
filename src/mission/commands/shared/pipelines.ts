// What the commands that begin and steer pipelines have in common.
import { chooseClients } from '../../../clients/task-clients.ts';
import { type Call, environmentOf, requireChosenClient } from '../../../crew/call.ts';
import { client, id, permissions, text } from '../../../protocol/params.ts';
import type { RunInfo } from '../../../protocol/runs.ts';
import type { Pipeline } from '../../pipeline/pipeline.ts';
import type { PipelineParts } from '../../pipeline/runs.ts';

export const pipelineId = { ...id, help: 'The pipeline, such as r1' } as const;

export const requestParams = {
  request: { ...text('What you want, in your own words'), required: true },
  mode: { type: 'string', value: 'M', help: 'One of crew modes; by default, the one that the request calls for' },
  iterations: { type: 'number', value: 'N', help: 'How often the code may be built and checked' },
  client: { ...client, help: "The stages' client" },
  reviewClient: { ...client, help: "The challengers' and the reviewer's client; the workers' by default" },
  permissions: { ...permissions, notForTools: true, help: 'For the stages that run commands or edit' },
} as const;

export const describeProgress = ({ id, note }: RunInfo) => ({ out: `Pipeline ${id}: ${note}.\n` });

/** Throws if a client is unknown, or if the caller may not choose that client. */
export function checkClients(call: Call, crewing: { client?: string; reviewClient?: string }): void {
  const place = { env: environmentOf(call), cwd: call.cwd, settings: call.app.settings.require() };
  for (const adapter of Object.values(chooseClients(crewing, place))) if (adapter) requireChosenClient(call, adapter);
}

/** Lets the runner continue a pipeline. A pipeline that has no environment yet gets the caller's. */
export async function drivePipeline(pipeline: Pipeline, call: Call<PipelineParts>): Promise<RunInfo> {
  const { runner, runs } = call.app;
  for (const key of [pipeline.id, pipeline.task ?? []].flat()) runner.environments.offer(key, environmentOf(call));
  await runner.drive();
  return runs.describe(pipeline);
}
