import { linesIn, sectionsIn, textOf } from '../../base/markdown.ts';
import { CrewError } from '../../protocol/errors.ts';
import { plainText } from '../../protocol/text.ts';
import { coherenceReport, RECORD, REPORT_FILE } from '../score/index.ts';
import { documentOf } from './documents.ts';
import { isBlocking } from './findings.ts';
import { judge } from './judge.ts';
import { take } from './progress.ts';
import { bodyOf } from './read-fields.ts';
import { awaitedMembers, type Run, titleOf, WHOLE } from './run.ts';
import type { Runs } from './runs.ts';
import type { Arguments } from './statement.ts';

const MAX_REFUSALS = 5;

/** Takes a member's document and arguments for its present stage. Throws a list of what the member must mend. */
export function handIn(
  runs: Runs,
  member: { name: string; task?: string; round?: number },
  { document: raw, ...given }: { document: string } & Arguments,
): { run: Run; document: string; label: string | null } {
  const isBuilder = (run: Run) =>
    run.task !== undefined && run.task === member.task && !member.round && run.steps[run.at]?.builds;
  const partIn = (run: Run) =>
    isBuilder(run) ? WHOLE : awaitedMembers(run).find(({ name }) => name === member.name)?.part;
  const run = runs.open.find((each) => partIn(each) !== undefined);
  if (!run) throw new CrewError('No pipeline waits for a document from you.', 'failed');
  const [step, part, documents] = [run.steps[run.at]!, partIn(run)!, runs.documentsOf(run)];
  const name = documentOf(step, part);
  const unsigned = plainText(raw).replace(/^\s*<!-- crew: .*\n/, '');
  const { faults, result, judgements, text } = judge(run, `${unsigned.trim()}\n`, given);
  if (faults.length > 0) {
    documents.write(`refused/${name}`, text);
    const refusals = run.refusals + 1;
    const reason = `${member.name} had ${refusals} documents refused; the last is refused/${name}. ${faults[0]}`;
    runs.save({ ...run, refusals, halt: refusals < MAX_REFUSALS ? run.halt : { reason } });
    throw new CrewError(
      `${step.document} is not taken yet. Mend this, and hand it all in again:\n${faults.map((fault) => `- ${fault}`).join('\n')}`,
      'failed',
    );
  }

  const signed = (body: string) => `<!-- crew: by ${titleOf(step)} -->\n${body}`;
  if (step.judge === 'coherence') {
    // The auditor's own text goes among the parts, since a document beside the report would be scored.
    documents.write(documentOf(step, 'notes'), text);
    documents.write(REPORT_FILE, coherenceReport(runs.computedScoreOf(run), judgements));
  } else documents.write(name, signed(text));
  documents.keep(step, text, result);
  const next = take({ ...run, halt: undefined }, part, result);
  if (step.parts && awaitedMembers(run).length === 1) {
    const sections = step.parts.map(
      (each) => `# Part: ${each}\n\n${bodyOf(documents.read(documentOf(step, each)) ?? '')}`,
    );
    // One Handoff Record stands for all parts, since they had the same inputs and the same readers.
    const record = textOf(sectionsIn(linesIn(text), RECORD).at(-1)!);
    documents.write(step.document, signed(`${sections.join('\n')}\n${record}`));
  }
  for (const issue of result.issues.filter(isBlocking)) {
    const text = `${member.name} finds (${issue.severity}): ${issue.title}`;
    runs.emit('event', { type: 'issue', member: member.name, run: run.id, ...issue, text });
  }
  runs.finishing.add(member.name);
  return { run: runs.save(next), document: step.document, label: result.label };
}
