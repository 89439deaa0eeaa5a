// The command `crew proceed`.
import type { Call } from '../../crew/call.ts';
import { resumeMember } from '../../crew/commands/shared/resume.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { text } from '../../protocol/params.ts';
import { plainText } from '../../protocol/text.ts';
import { awaitedMembers, mayOverrule } from '../pipeline/pipeline.ts';
import { proceed } from '../pipeline/progress.ts';
import type { PipelineParts } from '../pipeline/runs.ts';
import { describeProgress, drivePipeline, pipelineId } from './shared/pipelines.ts';

export default serverCommand({
  summary: 'Let a halted pipeline go on, by trying its stage again or revising what was challenged',
  topic: 'Pipelines',
  params: {
    run: pipelineId,
    message: text('What the stage is told'),
    accept: { type: 'boolean', help: "Go on in spite of a challenger's verdict or a low score" },
  },
  examples: ['crew proceed r1 "Leave out the admin page"'],
  server: 'stored',
  personOnly: true,

  async run({ run: name, message = '', accept = false }, call: Call<PipelineParts>) {
    const { runs, members, mail } = call.app;
    const pipeline = runs.get(name);
    if (!pipeline.halt)
      throw new CrewError(`Pipeline ${pipeline.id} has not halted: ${runs.describe(pipeline).note}.`, 'failed');
    if (accept && !mayOverrule(pipeline))
      throw new CrewError('--accept overrules a challenger or a low score, and neither has halted this pipeline.');
    // A stage is tried again by a fresh member. The task's worker keeps its conversation.
    for (const entry of awaitedMembers(pipeline).flatMap((each) => members.roster.find(each.name) ?? []))
      await mail.dismiss(entry);
    const worker = members.roster.entries.find(({ task, round }) => pipeline.task && task === pipeline.task && !round);
    if (worker && !members.isRunning(worker.name)) await resumeMember(worker, call);
    const next = runs.save({ ...proceed(runs.get(name), plainText(message).trim(), accept), proceededAt: Date.now() });
    if (worker && message && next.steps[next.at]?.builds) mail.notify(worker.name, `The person says: ${message}`);
    return drivePipeline(next, call);
  },

  format: describeProgress,
});
