// Reads a statement from the text of a document that was handed in without arguments.
import { oneLine } from '../../protocol/text.ts';
import { anchorsIn } from '../score/anchors.ts';
import { parseJudgements } from '../score/judgements.ts';
import { isBlocking } from './findings.ts';
import { buildAt, hasVerdict, type Pipeline, presentStep, scaleOf } from './pipeline.ts';
import { fieldsIn, filesIn, scoreIn } from './read-fields.ts';
import { readFindings } from './read-findings.ts';
import { distanceOf, namesFiles, type Statement } from './statement.ts';
import { REVISION_REQUEST } from './write-statement.ts';

export function readStatement(pipeline: Pipeline, text: string): Statement {
  const step = presentStep(pipeline);
  const scale = scaleOf(step);
  const { findings, claims } = readFindings(hasVerdict(step) || step.judge === 'score' ? text : '');
  const { judgements, faults } = step.judge === 'coherence' ? parseJudgements(text) : { judgements: [], faults: [] };
  const score = scoreIn(text, scale);
  const { files, unclear } = filesIn(text);
  const hasInterface = /^(yes|no)\b/i.exec(fieldsIn(text, 'interface')[0] ?? '')?.[1];
  const isPass = distanceOf(step, { findings, judgements, score }) === 0;

  const rules: [isBroken: unknown, fault: string][] = [
    [
      (hasVerdict(step) || scale) && isPass && claims[0],
      `"${oneLine(claims[0] ?? '', 100)}" reads as if something blocks, but no finding does. Write each such finding as a list item that begins with BLOCKING and says what is wrong, or else reword that line.`,
    ],
    [
      step.judge === 'challenge' && findings.some((each) => isBlocking(each) && !each.vector),
      'Put each blocking finding under the heading of its vector, such as "## Vector 2: Scope".',
    ],
    [
      step.judge === 'challenge' && !isPass && !anchorsIn(text).includes(REVISION_REQUEST),
      'Add a section "## Revision request" that says what must change.',
    ],
    [
      step.judge === 'score' && score === undefined,
      `Give the overall score in one line, such as "- Score: 8${scale ? `/${scale}` : ''}", and begin no other line so.`,
    ],
    [
      namesFiles(pipeline) && !files && (!pipeline.steps[buildAt(pipeline)]!.isFix || !isPass),
      'Add a section "## Files" that lists each path to change, or only "- none".',
    ],
    [
      pipeline.at < buildAt(pipeline) && step.judge !== 'challenge' && unclear[0],
      `Under "## Files", begin each item with its path in backticks. "${oneLine(unclear[0] ?? '', 100)}" does not.`,
    ],
  ];
  return {
    findings,
    judgements,
    score,
    files,
    hasInterface: hasInterface === undefined ? undefined : hasInterface.toLowerCase() === 'yes',
    faults: [...faults, ...rules.flatMap(([isBroken, fault]) => (isBroken ? fault : []))],
  };
}
