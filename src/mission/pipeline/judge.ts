import { oneLine } from '../../protocol/text.ts';
import { anchorsIn, citedIn, type Judgement, parseJudgements, recordFaults } from '../score/index.ts';
import { isBlocking, readFindings, verdictOf, withVerdict } from './findings.ts';
import { authorAt } from './progress.ts';
import { fieldsIn, filesIn, scoreIn } from './reading.ts';
import { buildAt, type Result, type Run, type Step } from './run.ts';

export const REVISION_REQUEST = 'revision-request';
/** Enough for the billboard and the report. The document has them all. */
const KEPT_ISSUES = 50;

/** What the present step's document means for the run, or what its writer must mend first. */
export function judge(run: Run, text: string): { faults: string[]; result: Result; text: string } {
  const step = run.steps[run.at]!;
  const isCounted = step.judge === 'challenge' || step.judge === 'findings';
  const isScored = step.judge === 'score';
  const { findings, claims } = readFindings(isCounted || isScored ? text : '');
  const { passMark = 0 } = step;
  const scale = passMark > 10 ? 100 : passMark > 0 ? 10 : undefined;
  const score = scoreIn(text, scale);
  const verdict = verdictOf(findings, step.judge === 'challenge');
  const blocking = findings.filter(isBlocking).length;
  const { judgements, faults: judgementFaults } = parseJudgements(step.judge === 'coherence' ? text : '');
  const unbuilt = judgements.filter(({ status }) => status === 'MISSING_IN_CODE').length;
  const distance = blocking + unbuilt + (isScored ? Math.max(0, passMark - (score ?? 0)) : 0);
  const { files, unclear } = filesIn(text);
  const hasInterface = /^(yes|no)\b/i.exec(fieldsIn(text, 'interface')[0] ?? '')?.[1];
  const critique = critiqueOf(run);
  const stray = files?.find((path) => /^~|(^|\/)(\.\.|\.git)(\/|$)/.test(path));

  const rules: [isBroken: unknown, fault: string][] = [
    [
      (isCounted || scale) && distance === 0 && claims[0],
      `"${oneLine(claims[0] ?? '', 100)}" reads as if something blocks, but no finding does. Write each such finding as a list item that begins with BLOCKING, or else reword that line.`,
    ],
    [
      step.judge === 'challenge' && findings.some((each) => isBlocking(each) && !each.vector),
      'Put each blocking finding under the heading of its vector, such as "## Vector 2: Scope".',
    ],
    [
      step.judge === 'challenge' && distance > 0 && !anchorsIn(text).includes(REVISION_REQUEST),
      'Add a section "## Revision request" that says what must change.',
    ],
    [
      critique && !citedIn(text).includes(`${critique.document}#${REVISION_REQUEST}`),
      `Answer the critique, and list \`${critique?.document}#${REVISION_REQUEST}\` under "Inputs consumed".`,
    ],
    [
      isScored && score === undefined,
      `Give the overall score in one line, such as "- Score: 8${scale ? `/${scale}` : ''}", and begin no other line so.`,
    ],
    [
      namesFiles(run) && !files && (!run.steps[buildAt(run)]!.isFix || distance > 0),
      'Add a section "## Files" that lists each path to change, or only "- none".',
    ],
    [
      run.at < buildAt(run) && step.judge !== 'challenge' && unclear[0],
      `Under "## Files", begin each item with its path in backticks. "${oneLine(unclear[0] ?? '', 100)}" does not.`,
    ],
    [stray, `"${stray}" under "## Files" is not a path within the repository.`],
  ];
  const formFaults = step.judge === 'coherence' ? judgementFaults : step.persona ? recordFaults(text) : [];
  return {
    faults: [...formFaults, ...rules.flatMap(([isBroken, fault]) => (isBroken ? fault : []))],
    text: isCounted ? withVerdict(text, findings, verdict) : text,
    result: {
      isPass: distance === 0,
      label: isCounted ? verdict : isScored ? String(score) : tally(judgements),
      issues: [...findings, ...judgements.flatMap(doubtIn)]
        .toSorted((a, b) => Number(isBlocking(b)) - Number(isBlocking(a)))
        .slice(0, KEPT_ISSUES)
        .map(({ severity, title }) => ({ severity, title })),
      distance,
      files: step.judge === 'challenge' ? [] : (files ?? []),
      hasInterface: hasInterface === undefined ? undefined : hasInterface.toLowerCase() === 'yes',
    },
  };
}

function tally(judgements: Judgement[]): string | null {
  const statuses = judgements.map(({ status }) => status);
  return (
    [...new Set(statuses)]
      .map((status) => `${statuses.filter((each) => each === status).length} ${status}`)
      .join(', ') || null
  );
}

/** What the auditor did not find in the code blocks, and the person must see what it found only in part. */
function doubtIn({ status, from, evidence }: Judgement): Result['issues'] {
  return status === 'CONFIRMED'
    ? []
    : [{ severity: status === 'PARTIAL' ? 'medium' : 'high', title: oneLine(`${status} ${from}: ${evidence}`, 200) }];
}

/** The first stage says which files the code may change. Later ones may add to them. */
export function namesFiles(run: Run): boolean {
  return run.at === 0 && buildAt(run) > 0;
}

/** The challenger whose findings the present step has to answer. */
export function critiqueOf(run: Run): Step | undefined {
  return run.steps.find(
    (step, at) => step.judge === 'challenge' && authorAt(run, at) === run.at && run.results[at]?.isPass === false,
  );
}
