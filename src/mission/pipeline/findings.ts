// A verdict follows from these, so whatever looks as if it might block is either counted or handed back.

import { linesIn, TITLE, textOf } from '../../base/markdown.ts';
import { SEVERITIES, type Severity } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import { proseOf } from './reading.ts';

const MARKS = String.raw`[^\p{L}\p{N}]`;
/** Before its severity, a finding may have marks, numbers such as "2." or "F1", and a label. */
const FINDING = new RegExp(
  String.raw`^(${MARKS}*(?:[a-z]{0,3}-?0*[1-9]\d* ?(?! )${MARKS}+){0,2}(severity${MARKS}+)?)(blocker|${SEVERITIES.join('|')})(s?)\b(.*)$`,
  'iu',
);
/** In prose, "- High traffic is fine" is no finding. */
const SET_APART = /^\s*([*_\])|]|[:(—–]|- |#?\d+\s*[:.]|(findings?|issues?)?$)/i;
const UNTITLED = /^((findings?|issues?)\W*)?$/i;
const NONE =
  /^\W*(none|nothing|no|n\/a)( (blocking|new|open|findings?|issues?|found|identified|remains?|remaining|left|noted))*\W*$/i;
const COUNT = /^\W*(\d+)(\W*$| (findings?|issues?)\W*$|\W+[a-z]+\W+\d+(\W|$))/i;
const SETTLED = /^[([](resolved|fixed|addressed|settled|withdrawn)[)\]]/i;
const ITEM = /^(?:[-*+]|\d+[.)]|#+) +(.*)/;
const VECTOR = /\bv(?:ector)? ?(\d+)\b/i;

const MENTIONS = [
  /(?<!\b([Nn]o|[Nn]on|[Zz]ero|0)[ *-]{1,3}((CRITICAL|HIGH|BLOCKING|new|open|or|and)[ ,/*]{1,3}){0,3})\b(BLOCKING|BLOCKERS?|CRITICAL|HIGH)\b/,
  /(\||\bseverity\b)\W{0,8}(blocking|blocker|critical|high)\W{0,4}(\||$)/i,
  /^\W*verdict\W+(revise|reject|fail|changes|request)/i,
];
const STAMP =
  /^[ \t]*(?:[-*] )?\**(?:Verdict\**:[* ]*(?:approved?|revise|reject(?:ed)?|pass|fail)\b[*. ]*|Blocking\**:\** *\d+ *\| *Nits: *\d+ *\| *FYI: *\d+ *)$/i;
const BLOCKS: Severity[] = ['critical', 'blocking', 'high'];
/** With this many blocking findings in its first vector, the premise has fallen. */
const REJECTED_FROM = 3;
const TITLE_LENGTH = 200;

export interface Finding {
  severity: Severity;
  title: string;
  vector: number | undefined;
}

export const isBlocking = ({ severity }: Pick<Finding, 'severity'>): boolean => BLOCKS.includes(severity);

/** `claims` are the lines which say that something blocks, and are no finding. */
export function readFindings(text: string): { findings: Finding[]; claims: string[] } {
  const findings: Finding[] = [];
  const claims: string[] = [];
  let vector: { number: number; depth: number } | undefined;
  /** A severity that stands alone, as a heading or a line, is that of what is below it. */
  let above: { severity: Severity; depth: number | undefined; isUsed?: boolean } | undefined;
  let subject = '';
  const add = (severity: Severity, title: string, own?: string) =>
    NONE.test(title) ||
    findings.push({ severity, title: oneLine(title, TITLE_LENGTH), vector: own ? Number(own) : vector?.number });

  for (const { text: written, heading } of proseOf(text)) {
    const line = written.replace(/~~.*?~~/g, '');
    if (!line.trim()) continue;
    const depth = heading?.depth;
    if (depth && depth <= (above?.depth ?? Number.POSITIVE_INFINITY)) above = undefined;
    const { severity, title = '', isField } = severityIn(line) ?? {};
    const item = ITEM.exec(line)?.[1];
    if (severity && COUNT.test(title)) {
      if (/(blocking|critical|high)\W+[1-9]/i.test(line)) claims.push(line);
      above = depth ? { severity, depth } : above;
    } else if (severity && isField) add(severity, subject || title || 'untitled');
    else if (severity && UNTITLED.test(title)) above = { severity, depth };
    else if (severity) SETTLED.test(title) || add(severity, title, /^\(\s*v(?:ector)? ?(\d+)/i.exec(title)?.[1]);
    else if (above && (item || !above.depth || !above.isUsed)) {
      add(above.severity, item ?? line.trim());
      above = above.depth ? { ...above, isUsed: true } : undefined;
    } else {
      const named = depth && VECTOR.exec(line)?.[1];
      if (named) vector = { number: Number(named), depth };
      else if (depth && depth <= (vector?.depth ?? 0)) vector = undefined;
      if (MENTIONS.some((mention) => mention.test(line))) claims.push(line);
      subject = (depth && item) || subject;
    }
  }
  return { findings, claims };
}

function severityIn(line: string): { severity: Severity; title: string; isField: boolean } | undefined {
  const [, lead, label, word, plural, rest = ''] = FINDING.exec(line) ?? [];
  if (!word || (plural && !/^\W*(\d.*)?$/.test(rest))) return undefined;
  if (word !== word.toUpperCase() && !(lead && SET_APART.test(rest))) return undefined;
  const title = rest.replace(/^[\s*_\]):|—–-]+/, '').trim();
  return {
    severity: word.toLowerCase().replace('blocker', 'blocking') as Severity,
    title: lead!.includes('|') ? title.replace(/ ?\|$/, '').replaceAll(' | ', ', ') : title,
    isField: Boolean(label),
  };
}

export function verdictOf(findings: Finding[], mayReject: boolean): 'APPROVED' | 'REVISE' | 'REJECT' {
  const blocking = findings.filter(isBlocking);
  if (mayReject && blocking.filter(({ vector }) => vector === 1).length >= REJECTED_FROM) return 'REJECT';
  return blocking.length > 0 ? 'REVISE' : 'APPROVED';
}

/** The document with the verdict that follows from its findings, in place of any that it claims. */
export function withVerdict(text: string, findings: Finding[], verdict: string): string {
  const count = (...kinds: Severity[]) => findings.filter(({ severity }) => kinds.includes(severity)).length;
  const lines = `- Verdict: **${verdict}**\n- Blocking: ${count(...BLOCKS)} | Nits: ${count('medium', 'low', 'nit')} | FYI: ${count('fyi')}\n\n`;
  return textOf(linesIn(text).filter((line) => line.isCode || !STAMP.test(line.text))).replace(
    TITLE,
    (_, title = '') => title + lines,
  );
}
