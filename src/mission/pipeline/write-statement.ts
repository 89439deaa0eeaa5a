// Writes what a stage has stated into its document, in the form that people and other tools read.
import { linesIn, sectionsIn, TITLE, textOf } from '../../base/markdown.ts';
import type { Severity } from '../../protocol/runs.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import type { Arguments } from '../commands/hand-in.ts';
import { anchorsIn } from '../score/anchors.ts';
import { formatJudgement } from '../score/judgements.ts';
import { RECORD } from '../score/record.ts';
import { type Finding, isBlocking } from './findings.ts';
import type { Statement } from './statement.ts';

export const REVISION_REQUEST = 'revision-request';
const VERDICT =
  /^\s*([-*] )?\**(Verdict\**:[* ]*(approved?|revise|reject(ed)?|pass|fail)\b[*. ]*|Blocking\**:\** *\d+ *\| *Nits: *\d+ *\| *FYI: *\d+)$/i;
const SCORE = /^\s*([-*] )?\**Score\**:[* ]*[\d.,/% *]+$/i;
const INTERFACE = /^\s*([-*] )?\**Interface\**:[* ]*(yes|no)[*. ]*$/i;

/** Writes the verdict that follows from the findings, in place of any verdict that the document claims. */
export function withVerdict(text: string, findings: Finding[], verdict: string): string {
  const count = (...kinds: Severity[]) => findings.filter(({ severity }) => kinds.includes(severity)).length;
  const counts = `Blocking: ${findings.filter(isBlocking).length} | Nits: ${count('medium', 'low', 'nit')} | FYI: ${count('fyi')}`;
  return withField(text, VERDICT, `- Verdict: **${verdict}**\n- ${counts}`);
}

export function withArguments(prose: string, given: Arguments, statement: Statement): string {
  const { findings, judgements, files, score, hasInterface } = statement;
  const lists = {
    'Acceptance criteria':
      given.criteria?.[0] &&
      given.criteria.map(({ criterion, status, evidence }) => `${status}: ${flat(criterion)}${quoted(evidence)}`),
    Findings: given.findings && findings.map(formatFinding),
    Judgements: judgements[0] && judgements.map(formatJudgement),
    Files: files?.map((path) => `\`${path}\``),
  };
  let text = prose;
  if (score !== undefined) text = withField(text, SCORE, `- Score: ${score}`);
  if (hasInterface !== undefined) text = withField(text, INTERFACE, `- Interface: ${hasInterface ? 'yes' : 'no'}`);
  for (const [title, items] of Object.entries(lists))
    if (items) text = withSection(text, title, `- ${items.join('\n- ') || 'none'}`);
  return text;
}

/** A revised document cites this section, so a critique must have it both before and after a revision. */
export function withRevisionRequest(text: string, findings: Finding[]): string {
  if (anchorsIn(text).includes(REVISION_REQUEST)) return text;
  const request = findings.some(isBlocking)
    ? 'Settle each blocking finding.'
    : 'Settled. The critique that made it is in the folder `earlier`.';
  return withSection(text, 'Revision request', request);
}

/** Puts `lines` below the title, and drops the writer's lines that match `own`, which could contradict them. */
function withField(text: string, own: RegExp, lines: string): string {
  const kept = linesIn(text).filter((line) => line.isCode || !own.test(line.text));
  return textOf(kept).replace(TITLE, (_, title = '') => `${title}${lines}\n\n`);
}

/** Adds a section before the Handoff Record. The writer's own section of that name stays, as notes. */
function withSection(text: string, title: string, body: string): string {
  const lines = linesIn(text);
  for (const line of lines)
    if (line.heading?.title.toLowerCase() === title.toLowerCase())
      line.raw = `${'#'.repeat(line.heading.depth)} Notes on the ${title.toLowerCase()}\n`;
  const at = (sectionsIn(lines, RECORD).at(-1)?.[0] ?? lines.at(-1))!.number - 1;
  return `${textOf(lines.slice(0, at)).trimEnd()}\n\n## ${title}\n\n${body}\n\n${textOf(lines.slice(at))}`;
}

function formatFinding({ severity, vector, title, where, detail }: Finding): string {
  const place = where?.trim() ? ` (${flat(where)})` : '';
  return `${severity.toUpperCase()}${vector ? ` (vector ${vector})` : ''}: ${flat(title)}${place}${quoted(detail)}`;
}

const flat = (text: string) => oneLine(text, text.length);

/** Quotes text under a list item, so that none of its lines can be taken for a heading, a fence or an item. */
function quoted(text = ''): string {
  const plain = plainText(text).trim();
  return plain && `\n${plain}`.replaceAll('\n', '\n  > ');
}
