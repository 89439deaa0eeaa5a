// A statement is a stage's findings, score and other results. This file checks them as arguments of hand-in.

import { oneLine } from '../../protocol/text.ts';
import { entryOf } from '../../tasks/terms.ts';
import type { Arguments } from '../commands/hand-in.ts';
import { type Judgement, toJudgement } from '../score/judgements.ts';
import { type Finding, isBlocking, verdictOf, withUnmet } from './findings.ts';
import { buildAt, hasVerdict, type Pipeline, presentStep, type Step, scaleOf } from './pipeline.ts';

export const CRITERION_STATUSES = ['met', 'unmet', 'untested'] as const;
const ONE_PATH = /^[^`\p{Cc}]+$/u;

/** All that decides how a pipeline goes on, whether given as arguments or read from a document. */
export interface Statement {
  findings: Finding[];
  judgements: Judgement[];
  score?: number;
  files?: string[];
  hasInterface?: boolean;
  /** What the writer must mend before crew takes the document. */
  faults: string[];
}

/** The arguments that the present stage takes, each with the words that tell its member how to give it. */
export function argumentsOf(pipeline: Pipeline): { name: keyof Arguments; isRequired: boolean; form: string }[] {
  const step = presentStep(pipeline);
  const { judge, passMark } = step;
  const forms: Record<keyof Arguments, string> = {
    findings: `each open finding as {severity, title, where, detail${judge === 'challenge' ? ', vector' : ''}}, or [] for none. The severities critical, blocking and high send the work back; medium, low, nit and fyi do not.`,
    criteria:
      'each acceptance criterion that you checked as {criterion, status, evidence}. The status is met, unmet or untested, and unmet sends the work back.',
    verdict: 'crew derives it from the findings, and refuses one that differs.',
    score: `the overall score, a number from 0${scaleOf(step) ? ` to ${scaleOf(step)}. Below ${passMark}, the work is mended` : ' up'}.`,
    judgements:
      'each requirement that the documents say was built as {status, confidence, requirement, code, evidence}, or [] for none. The status is CONFIRMED, PARTIAL or MISSING_IN_CODE, which sends the work back. The confidence is from 1 to 10, the requirement like 01-plan.md#limits, and the code like src/upload.ts:42.',
    files: `each file, folder (ending in /) or glob that the work must change, tests included, or [] for none.${pipeline.at < buildAt(pipeline) ? ' The person approves that list, and nothing else can then be changed.' : ''}`,
    interface: 'yes or no, for whether a user will see a new or changed screen.',
  };
  const taken: { name: keyof Arguments; isRequired: boolean }[] = [];
  if (judge && judge !== 'coherence') taken.push({ name: 'findings', isRequired: true });
  if (judge === 'findings' || judge === 'score') taken.push({ name: 'criteria', isRequired: false });
  if (hasVerdict(step)) taken.push({ name: 'verdict', isRequired: false });
  if (judge === 'score') taken.push({ name: 'score', isRequired: true });
  if (judge === 'coherence') taken.push({ name: 'judgements', isRequired: true });
  if (judge !== 'challenge' && judge !== 'coherence') taken.push({ name: 'files', isRequired: namesFiles(pipeline) });
  if (pipeline.at === 0) taken.push({ name: 'interface', isRequired: pipeline.steps.some((each) => each.interface) });
  return taken.map((each) => ({ ...each, form: forms[each.name] }));
}

/** The first stage says which files the code may change. Later ones may add to them. */
export function namesFiles(pipeline: Pipeline): boolean {
  return pipeline.at === 0 && buildAt(pipeline) > 0;
}

/** How far a stage is from passing: its blocking findings, what the code lacks, and the points below its pass mark. */
export function distanceOf(step: Step, { findings, judgements, score = 0 }: Omit<Statement, 'faults'>): number {
  const unbuilt = judgements.filter(({ status }) => status === 'MISSING_IN_CODE').length;
  const points = step.judge === 'score' ? Math.max(0, (step.passMark ?? 0) - score) : 0;
  return findings.filter(isBlocking).length + unbuilt + points;
}

export function statementOf(pipeline: Pipeline, given: Arguments): Statement {
  const step = presentStep(pipeline);
  const { score, criteria = [], judgements = [] } = given;
  const isChallenge = step.judge === 'challenge';
  const findings = withUnmet(
    (given.findings ?? []).map((each) => ({ ...each, vector: isChallenge ? each.vector : undefined })),
    criteria.flatMap(({ criterion, status }) => (status === 'unmet' ? { title: `Unmet: ${criterion}` } : [])),
  );
  const verdict = verdictOf(findings, isChallenge);
  const taken = argumentsOf(pipeline);
  const names: string[] = taken.map(({ name }) => name);
  const isWhole = (value: number | undefined, most = Infinity) =>
    Number.isInteger(value) && value! >= 1 && value! <= most;
  const isEmpty = (value: unknown) => value === '' || (Array.isArray(value) && value.length === 0);
  const faultsIn = <Entry>(name: keyof Arguments, list: Entry[] | undefined, fault: (entry: Entry) => string | false) =>
    (list ?? []).map((entry, at) => fault(entry) && `Entry ${at + 1} of ${name} ${fault(entry)}.`);

  const faults = [
    ...taken.map(({ name, isRequired, form }) => isRequired && given[name] === undefined && `Give ${name}: ${form}`),
    // Some models fill in every argument, so an empty list is no fault.
    ...Object.entries(given)
      .filter(([name, value]) => value !== undefined && !isEmpty(value) && !names.includes(name))
      .map(([name]) => `Leave out ${name}. This stage takes ${names.join(', ')}.`),
    hasVerdict(step) &&
      given.verdict &&
      given.verdict.toUpperCase() !== verdict &&
      `The verdict is ${given.verdict}, but the findings make it ${verdict}. Mend the findings, or leave out the verdict.`,
    score !== undefined &&
      !(score >= 0 && score <= (scaleOf(step) ?? Number.MAX_VALUE)) &&
      `The score is ${score}. Give it from 0 ${scaleOf(step) ? `to ${scaleOf(step)}` : 'up'}.`,
    ...faultsIn('findings', given.findings, (finding) => {
      if (!oneLine(finding.title)) return 'needs a title';
      const lacksVector = isChallenge && isBlocking(finding) && !isWhole(finding.vector);
      return lacksVector && 'blocks, so it needs the number of its vector';
    }),
    ...faultsIn('criteria', criteria, ({ criterion }) => !oneLine(criterion) && 'needs the words of its criterion'),
    ...faultsIn('judgements', judgements, ({ confidence, requirement, code, evidence }) => {
      if (!isWhole(confidence, 10)) return 'needs a confidence from 1 to 10';
      return ![requirement, code, evidence].every((text) => oneLine(text)) && 'needs a requirement, code and evidence';
    }),
    ...faultsIn(
      'files',
      given.files,
      (path) => !ONE_PATH.test(entryOf(path.trim())) && 'must be one path, without backticks',
    ),
  ];
  return {
    findings,
    score,
    judgements: judgements.map(
      ({ requirement, code, ...rest }) => toJudgement({ ...rest, from: requirement, to: code })!,
    ),
    // "none" stands for an empty list, which a command line cannot give.
    files: given.files?.filter((path) => path !== 'none').map((path) => entryOf(path.trim())),
    hasInterface: given.interface ? given.interface === 'yes' : undefined,
    faults: faults.filter((fault) => typeof fault === 'string'),
  };
}
