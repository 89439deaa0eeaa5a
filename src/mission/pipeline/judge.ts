// Decides whether a document that is handed in is taken, and whether its stage has passed.
import { oneLine } from '../../protocol/text.ts';
import type { Arguments } from '../commands/hand-in.ts';
import type { Judgement } from '../score/judgements.ts';
import { citedIn, recordFaults } from '../score/record.ts';
import { isBlocking, verdictOf } from './findings.ts';
import { hasVerdict, type Pipeline, presentStep, type Result, type Step } from './pipeline.ts';
import { authorAt } from './progress.ts';
import { readStatement } from './read-statement.ts';
import { distanceOf, statementOf } from './statement.ts';
import { REVISION_REQUEST, withArguments, withRevisionRequest, withVerdict } from './write-statement.ts';

/** Enough for the Office's billboard and the report. The document has every finding. */
const KEPT_ISSUES = 50;

/** The result that follows from the present step's document and arguments, or the faults to mend first. */
export function judge(pipeline: Pipeline, prose: string, given: Arguments) {
  const step = presentStep(pipeline);
  const hasNoArguments = Object.values(given).every((value) => value === undefined);
  const statement = hasNoArguments ? readStatement(pipeline, prose) : statementOf(pipeline, given);
  const { findings, judgements, score, files = [], hasInterface } = statement;
  const verdict = verdictOf(findings, step.judge === 'challenge');
  const distance = distanceOf(step, statement);

  const faults = [...(step.persona && step.judge !== 'coherence' ? recordFaults(prose) : []), ...statement.faults];
  const critique = critiqueOf(pipeline);
  if (critique && !citedIn(prose).includes(`${critique.document}#${REVISION_REQUEST}`))
    faults.push(`Answer the critique, and list \`${critique.document}#${REVISION_REQUEST}\` under "Inputs consumed".`);
  const outside = files.find((path) => /^~|(^|\/)(\.\.|\.git)(\/|$)/.test(path));
  if (outside)
    faults.push(
      `"${outside}" ${hasNoArguments ? 'under "## Files"' : 'in files'} is not a path within the repository.`,
    );

  let text = hasNoArguments ? prose : withArguments(prose, given, statement);
  if (hasVerdict(step)) text = withVerdict(text, findings, verdict);
  if (step.judge === 'challenge' && faults.length === 0 && (distance > 0 || pipeline.results[pipeline.at]))
    text = withRevisionRequest(text, findings);
  return {
    faults,
    text,
    judgements,
    result: {
      isPass: distance === 0,
      label: hasVerdict(step) ? verdict : step.judge === 'score' ? String(score) : tally(judgements),
      issues: [...findings, ...judgements.flatMap(issueOf)]
        .toSorted((a, b) => Number(isBlocking(b)) - Number(isBlocking(a)))
        .slice(0, KEPT_ISSUES)
        .map(({ severity, title }) => ({ severity, title: oneLine(title, 200) })),
      distance,
      files: step.judge === 'challenge' ? [] : files,
      hasInterface,
    } satisfies Result,
  };
}

function tally(judgements: Judgement[]): string | null {
  const statuses = judgements.map(({ status }) => status);
  const countOf = (status: string) => `${statuses.filter((each) => each === status).length} ${status}`;
  return [...new Set(statuses)].map(countOf).join(', ') || null;
}

/** A requirement that is missing in the code blocks. A partly built requirement is shown to the person. */
function issueOf({ status, from, evidence }: Judgement): Result['issues'] {
  if (status === 'CONFIRMED') return [];
  return [{ severity: status === 'PARTIAL' ? 'medium' : 'high', title: `${status} ${from}: ${evidence}` }];
}

/** The challenger whose findings the present step has to answer. */
export function critiqueOf(pipeline: Pipeline): Step | undefined {
  return pipeline.steps.find(
    (step, at) =>
      step.judge === 'challenge' && authorAt(pipeline, at) === pipeline.at && pipeline.results[at]?.isPass === false,
  );
}
