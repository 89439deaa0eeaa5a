// Describes a pipeline, as data for the views and as a report.
import { join } from 'node:path';
import type { Project } from '../../project/project.ts';
import { type RunInfo, SEVERITIES, type StageInfo } from '../../protocol/runs.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { type Task, workerOf } from '../../tasks/task.ts';
import {
  awaitedMembers,
  failedStages,
  isSkipped,
  latestResults,
  mayOverrule,
  type Pipeline,
  titleOf,
} from './pipeline.ts';

const SHOWN_ISSUES = 50;
const MARKS = { done: '✓', failed: '✗', running: '▸', waiting: '·', skipped: '–' };

export function describePipeline(
  pipeline: Pipeline,
  { root }: Project,
  task: Task | undefined,
  isStopped: boolean,
): RunInfo {
  const { id, mode, steps, results, iteration, maxIterations, startedAt, ended, at: present } = pipeline;
  const [status, note] = statusOf(pipeline, task, isStopped);
  const stateOf = (at: number): StageInfo['state'] => {
    if (results[at]?.isPass === false && (at !== present || ended || mayOverrule(pipeline))) return 'failed';
    if (at === present && !ended) return 'running';
    if (results[at] && (at < present || ended)) return 'done';
    return ended || at < present || isSkipped(pipeline, steps[at]!) ? 'skipped' : 'waiting';
  };
  const issues = [...latestResults(pipeline)].flatMap(([persona, result]) =>
    result.issues.map((issue) => ({ persona, ...issue })),
  );
  return {
    id,
    mode,
    status,
    note: oneLine(note),
    iteration,
    maxIterations,
    startedAt,
    request: oneLine(pipeline.request),
    folder: join(root, pipeline.folder),
    stages: steps.map((step, at) => ({
      persona: titleOf(step),
      rung: step.rung,
      state: stateOf(at),
      result: results[at]?.label ?? null,
      document: results[at] && step.document,
    })),
    members:
      task && steps[present]?.builds && !ended ? [workerOf(task)] : awaitedMembers(pipeline).map(({ name }) => name),
    task: pipeline.task ?? null,
    issues: issues
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
      .slice(0, SHOWN_ISSUES),
    isChallenged: Boolean(pipeline.halt?.isChallenge),
    mayOverrule: mayOverrule(pipeline),
  };
}

/** The report on a pipeline, as Markdown, which also reads well in a terminal. */
export function reportOf(pipeline: Pipeline, info: RunInfo, score: string | undefined): string {
  const stages = info.stages.map(({ persona, state, result, document }, at) => {
    const revisions = pipeline.revisions[at] ? ` after ${plural(pipeline.revisions[at], 'revision')}` : '';
    const verdict = result === null ? '' : `: ${result}${revisions}`;
    return `- ${MARKS[state]} ${persona}${verdict}${document ? ` (${document})` : state === 'skipped' ? ', skipped' : ''}`;
  });
  const facts = [
    `Status: ${info.status}, ${info.note}`,
    pipeline.task && `Task: ${pipeline.task}, iteration ${pipeline.iteration} of ${pipeline.maxIterations}`,
    score && `Coordination Score: ${score}`,
    `Documents: ${pipeline.folder}/`,
    ...pipeline.notes,
  ];
  const issues = info.issues.map(
    ({ persona, severity, title }) => `- ${severity.toUpperCase()} (${persona}): ${title}`,
  );
  const sections = [
    `# Pipeline ${pipeline.id}, ${pipeline.mode}: ${oneLine(pipeline.request, 200)}`,
    facts.flatMap((fact) => (fact ? `- ${oneLine(fact)}` : [])).join('\n'),
    `## Stages\n\n${stages.join('\n')}`,
  ];
  if (issues.length > 0) sections.push(`## Open findings\n\n${issues.join('\n')}`);
  return `${sections.join('\n\n')}\n`;
}

function statusOf(pipeline: Pipeline, task: Task | undefined, isStopped: boolean): [RunInfo['status'], string] {
  const failed = failedStages(pipeline).join(', ');
  if (pipeline.ended) return ['ended', `${pipeline.ended}${failed && `; not passed by ${failed}`}`];
  if (pipeline.halt) return ['halted', pipeline.halt.reason];
  if (task?.record.status === 'draft') return ['waiting', `task ${task.id} waits for your approval`];
  if (task?.record.status === 'blocked')
    return ['waiting', `task ${task.id} is blocked: ${task.record.blocked?.reason}`];
  if (isStopped) return ['waiting', 'it goes on after crew resume'];
  if (task?.record.status === 'approved')
    return ['running', `task ${task.id} is queued; crew board says what it waits for`];
  const step = pipeline.steps[pipeline.at];
  return ['running', step ? `${titleOf(step)} is at work` : 'finishing'];
}
