import { join } from 'node:path';
import type { Project } from '../../project/project.ts';
import { type RunInfo, SEVERITIES, type StageInfo } from '../../protocol/runs.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { type Task, workerOf } from '../../tasks/task.ts';
import { awaitedMembers, failedStages, isSkipped, latestResults, mayOverrule, type Run, titleOf } from './run.ts';

const SHOWN_ISSUES = 50;
const MARKS = { done: '✓', failed: '✗', running: '▸', waiting: '·', skipped: '–' };

export function describeRun(run: Run, project: Project, task: Task | undefined, isStopped: boolean): RunInfo {
  const { id, mode, steps, results, iteration, maxIterations, startedAt } = run;
  const [status, note] = statusOf(run, task, isStopped);
  const stateOf = (at: number): StageInfo['state'] => {
    if (results[at]?.isPass === false && (at !== run.at || run.ended || mayOverrule(run))) return 'failed';
    if (at === run.at && !run.ended) return 'running';
    if (results[at] && (at < run.at || run.ended)) return 'done';
    return run.ended || at < run.at || isSkipped(run, steps[at]!) ? 'skipped' : 'waiting';
  };
  const issues = [...latestResults(run)].flatMap(([persona, result]) =>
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
    request: oneLine(run.request),
    folder: join(project.root, run.folder),
    stages: steps.map((step, at) => ({
      persona: titleOf(step),
      rung: step.rung,
      state: stateOf(at),
      result: results[at]?.label ?? null,
      document: results[at] && step.document,
    })),
    members:
      task && steps[run.at]?.builds && !run.ended ? [workerOf(task)] : awaitedMembers(run).map(({ name }) => name),
    task: run.task ?? null,
    issues: issues
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
      .slice(0, SHOWN_ISSUES),
    isChallenged: Boolean(run.halt?.isChallenge),
    mayOverrule: mayOverrule(run),
  };
}

/** The report on a pipeline, as Markdown, which also reads well in a terminal. */
export function reportOf(run: Run, info: RunInfo, score: string | undefined): string {
  const stages = info.stages.map(({ persona, state, result, document }, at) => {
    const revisions = run.revisions[at] ? ` after ${plural(run.revisions[at], 'revision')}` : '';
    const verdict = result === null ? '' : `: ${result}${revisions}`;
    return `- ${MARKS[state]} ${persona}${verdict}${document ? ` (${document})` : state === 'skipped' ? ', skipped' : ''}`;
  });
  const facts = [
    `Status: ${info.status}, ${info.note}`,
    run.task && `Task: ${run.task}, iteration ${run.iteration} of ${run.maxIterations}`,
    score && `Coordination Score: ${score}`,
    `Documents: ${run.folder}/`,
    ...run.notes,
  ];
  const issues = info.issues.map(
    ({ persona, severity, title }) => `- ${severity.toUpperCase()} (${persona}): ${title}`,
  );
  const sections = [
    `# Run ${run.id}, ${run.mode}: ${oneLine(run.request, 200)}`,
    facts.flatMap((fact) => (fact ? `- ${oneLine(fact)}` : [])).join('\n'),
    `## Stages\n\n${stages.join('\n')}`,
  ];
  if (issues.length > 0) sections.push(`## Open findings\n\n${issues.join('\n')}`);
  return `${sections.join('\n\n')}\n`;
}

function statusOf(run: Run, task: Task | undefined, isStopped: boolean): [RunInfo['status'], string] {
  const failed = failedStages(run).join(', ');
  if (run.ended) return ['ended', `${run.ended}${failed && `; not passed by ${failed}`}`];
  if (run.halt) return ['halted', run.halt.reason];
  if (task?.record.status === 'draft') return ['waiting', `task ${task.id} waits for your approval`];
  if (task?.record.status === 'blocked')
    return ['waiting', `task ${task.id} is blocked: ${task.record.blocked?.reason}`];
  if (isStopped) return ['waiting', 'it goes on after crew resume'];
  if (task?.record.status === 'approved')
    return ['running', `task ${task.id} is queued; crew board says what it waits for`];
  const step = run.steps[run.at];
  return ['running', step ? `${titleOf(step)} is at work` : 'finishing'];
}
