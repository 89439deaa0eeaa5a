// The command `crew hand-in`.
import { linesIn, sectionsIn, textOf } from '../../base/markdown.ts';
import type { Call } from '../../crew/call.ts';
import type { RosterEntry } from '../../crew/roster.ts';
import { serverCommand } from '../../crew/server-command.ts';
import type { ArgsOf } from '../../protocol/command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { text } from '../../protocol/params.ts';
import { SEVERITIES } from '../../protocol/runs.ts';
import { plainText } from '../../protocol/text.ts';
import { documentOf } from '../pipeline/documents.ts';
import { isBlocking } from '../pipeline/findings.ts';
import { judge } from '../pipeline/judge.ts';
import { awaitedMembers, type Pipeline, presentStep, titleOf, WHOLE } from '../pipeline/pipeline.ts';
import { take } from '../pipeline/progress.ts';
import { bodyOf } from '../pipeline/read-fields.ts';
import type { PipelineParts, Runs } from '../pipeline/runs.ts';
import { CRITERION_STATUSES } from '../pipeline/statement.ts';
import { JUDGEMENT_STATUSES } from '../score/judgements.ts';
import { RECORD } from '../score/record.ts';
import { coherenceReport } from '../score/report.ts';
import { REPORT_FILE } from '../score/writers.ts';

const MAX_REFUSALS = 5;

const optional = (help: string) => ({ type: 'string', help }) as const;
const required = (help: string) => ({ type: 'string', required: true, help }) as const;

/** What a stage states besides its document. */
const STATED = {
  findings: {
    type: 'records',
    value: 'JSON',
    help: 'Each open finding, or [] for none',
    fields: {
      severity: { ...required('critical, blocking and high send the work back'), choices: SEVERITIES },
      title: required('What is wrong, in one line'),
      where: optional('The file and line, or the section'),
      detail: optional('The evidence, the consequence and the fix'),
      vector: { type: 'number', help: 'For a challenger: the number of the vector that found it' },
    },
  },
  criteria: {
    type: 'records',
    value: 'JSON',
    help: 'Each acceptance criterion that was checked',
    fields: {
      criterion: required('What was promised'),
      status: { ...required('unmet sends the work back'), choices: CRITERION_STATUSES },
      evidence: optional('What shows it'),
    },
  },
  verdict: { ...optional('It must follow from the findings'), value: 'V', choices: ['approved', 'revise', 'reject'] },
  score: { type: 'number', value: 'N', help: 'The overall score, for a stage that gives one' },
  judgements: {
    type: 'records',
    value: 'JSON',
    help: 'For the coherence auditor: each requirement that is said to be built',
    fields: {
      status: { ...required('MISSING_IN_CODE sends the work back'), choices: JUDGEMENT_STATUSES },
      confidence: { type: 'number', required: true, help: 'From 1 to 10' },
      requirement: required('Such as 01-plan.md#limits'),
      code: required('Such as src/upload.ts:42'),
      evidence: required('What the code does, or where you looked for it'),
    },
  },
  files: { type: 'list', value: 'PATH', help: 'The files, folders and globs that the work must change, or none' },
  interface: { ...optional('Whether the work has a user interface'), value: 'ANSWER', choices: ['yes', 'no'] },
} as const;

export type Arguments = ArgsOf<typeof STATED>;

export default serverCommand({
  summary: 'Hand in the document of your stage in a pipeline',
  topic: 'For agents',
  params: {
    document: { ...text('Its whole text, in Markdown'), required: true, isPiped: true },
    ...STATED,
  },
  examples: [`crew hand-in --findings '[{"severity": "high", "title": "The token is logged"}]' - < review.md`],
  server: 'running',
  isTool: true,

  run({ document, ...given }, { app: { runs }, actor, member }: Call<PipelineParts>) {
    if (actor.kind !== 'member') throw new CrewError("Only a pipeline's own member hands in its document.", 'failed');
    const { entry } = member!;
    const pipeline = runs.open.find((each) => partOf(entry, each) !== undefined);
    if (!pipeline) throw new CrewError('No pipeline waits for a document from you.', 'failed');
    const [step, part] = [presentStep(pipeline), partOf(entry, pipeline)!];
    const unsigned = plainText(document).replace(/^\s*<!-- crew: .*\n/, '');
    const judged = judge(pipeline, `${unsigned.trim()}\n`, given);
    const { faults, result } = judged;
    if (faults.length > 0) {
      const path = `refused/${documentOf(step, part)}`;
      runs.documentsOf(pipeline).write(path, judged.text);
      const refusals = pipeline.refusals + 1;
      const reason = `${entry.name} had ${refusals} documents refused; the last is ${path}. ${faults[0]}`;
      runs.save({ ...pipeline, refusals, halt: refusals < MAX_REFUSALS ? pipeline.halt : { reason } });
      const list = faults.map((fault) => `- ${fault}`).join('\n');
      throw new CrewError(`${step.document} is not taken yet. Mend this, and hand it all in again:\n${list}`, 'failed');
    }
    writeDocuments(runs, pipeline, part, judged);
    for (const issue of result.issues.filter(isBlocking)) {
      const text = `${entry.name} finds (${issue.severity}): ${issue.title}`;
      runs.emit('event', { type: 'issue', member: entry.name, run: pipeline.id, ...issue, text });
    }
    runs.finishing.add(entry.name);
    runs.save(take({ ...pipeline, halt: undefined }, part, result));
    return { run: pipeline.id, document: step.document, result: result.label, isBuilder: Boolean(entry.task) };
  },

  format: ({ document, result, isBuilder }) => ({
    out: `${document} is taken${result ? `: ${result}` : ''}. ${isBuilder ? 'Call done when the code is ready.' : 'End your turn.'}\n`,
  }),
});

/** The part of the present step that this member owes. Undefined if the pipeline does not wait for this member. */
function partOf({ name, task, round }: RosterEntry, pipeline: Pipeline): string | undefined {
  const isBuilder = task !== undefined && pipeline.task === task && !round && pipeline.steps[pipeline.at]?.builds;
  return isBuilder ? WHOLE : awaitedMembers(pipeline).find((member) => member.name === name)?.part;
}

/** Writes a document that is taken. The last part of a step also makes the step's whole document. */
function writeDocuments(runs: Runs, pipeline: Pipeline, part: string, judged: ReturnType<typeof judge>): void {
  const { text, result, judgements } = judged;
  const [step, documents] = [presentStep(pipeline), runs.documentsOf(pipeline)];
  const signed = (body: string) => `<!-- crew: by ${titleOf(step)} -->\n${body}`;
  if (step.judge === 'coherence') {
    // The auditor's own text goes among the parts, since a document beside the report would be scored.
    documents.write(documentOf(step, 'notes'), text);
    documents.write(REPORT_FILE, coherenceReport(runs.computedScoreOf(pipeline), judgements));
  } else documents.write(documentOf(step, part), signed(text));
  documents.keep(step, text, result);
  if (!step.parts || awaitedMembers(pipeline).length > 1) return;
  const sections = step.parts.map(
    (each) => `# Part: ${each}\n\n${bodyOf(documents.read(documentOf(step, each)) ?? '')}`,
  );
  // One Handoff Record stands for all parts, since they had the same inputs and the same readers.
  const record = textOf(sectionsIn(linesIn(text), RECORD).at(-1)!);
  documents.write(step.document, signed(`${sections.join('\n')}\n${record}`));
}
