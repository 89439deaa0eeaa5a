// What a stage is shown besides the documents: the spec, the gate's output, the diff and the score.
import { withoutUnfilled } from '../../protocol/tasks.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { TaskJobs } from '../../tasks/jobs.ts';
import { diffOn, evidenceOn } from '../../tasks/runner/briefs.ts';
import { coherenceReport } from '../score/report.ts';
import { isCheck, type Pipeline, presentStep } from './pipeline.ts';
import type { PipelineParts } from './runs.ts';
import { changesAt } from './task-loop.ts';

export async function evidenceFor(
  pipeline: Pipeline,
  env: Environment,
  { runs, jobs, project }: PipelineParts,
): Promise<string[]> {
  const step = presentStep(pipeline);
  const score = step.judge === 'coherence' ? [coherenceReport(runs.computedScoreOf(pipeline), [])] : [];
  if (!pipeline.task) return step.diff ? [await changesAt(pipeline, project), ...score] : score;
  const card = await jobs.of<TaskJobs>()('card', { id: pipeline.task }, { env });
  return [
    `# The spec that the person approved\n\n${withoutUnfilled(card.terms.spec)}`,
    ...(isCheck(pipeline) ? evidenceOn(card) : [diffOn(card)]),
    ...score,
  ];
}
