// Reads the findings from a document that was handed in without arguments. The verdict follows from the findings,
// so each line that might block is either counted as a finding or returned to its writer to reword.

import { SEVERITIES, type Severity } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import { type Finding, isBlocking, withUnmet } from './findings.ts';
import { proseOf } from './read-fields.ts';

/** Other words that reviewers use for a severity. */
const SYNONYMS: Record<string, Severity> = {
  blocker: 'blocking',
  showstopper: 'blocking',
  'must fix': 'blocking',
  'must-fix': 'blocking',
  fatal: 'critical',
  p0: 'critical',
  p1: 'high',
  major: 'high',
  severe: 'high',
  serious: 'high',
  moderate: 'medium',
  minor: 'low',
};
const WORDS = [...SEVERITIES, ...Object.keys(SYNONYMS)];
const severityOf = (word: string) => SYNONYMS[word.toLowerCase()] ?? (word.toLowerCase() as Severity);
const BLOCKING = WORDS.filter((word) => isBlocking({ severity: severityOf(word) })).join('|');
const CAPITALS = BLOCKING.toUpperCase();
const MARKS = String.raw`[^\p{L}\p{N}]`;
/** Before its severity, a finding may have marks, numbers such as "2." or "F1", and a label. */
const FINDING = new RegExp(
  String.raw`^(${MARKS}*(?:[a-z]{0,3}-?0*[1-9]\d* ?(?! )${MARKS}+){0,2}(severity${MARKS}+)?)(${WORDS.join('|')})(s?)\b(.*)$`,
  'iu',
);
/** Punctuation must set a severity apart from its title: "- High traffic is fine" is no finding. */
const SET_APART = /^\s*([*_\])|]|[:(—–]|- |#?\d+\s*[:.]|(findings?|issues?)?$|(findings?|issues?)\**:)/i;
const UNTITLED = /^((findings?|issues?)\W*)?$/i;
const FAULTS = '(finding|issue|problem|blocker|concern|defect|bug|fault|regression|vulnerabilitie)s?';
const FOUND = String.raw`((that )?(was|were|is|are|has been|have been|(I|we)( could| can| have)?) )?(found|find|identified|noted|seen|see|observed|detected|raised|spotted|remains?|remaining|left|open|outstanding|blocks?|blocking|new|further|to (report|fix|raise|flag)|of note|here|so far|yet|at all|at (present|this \w+)|(in|for|from|after) (this|these|the|my) (\w+ )?(change|diff|review|pass|round|code|plan|design|revision|vector|scope)s?)`;
/** A first clause that only says that there is no finding. A remark may follow it. */
const NONE = new RegExp(
  String.raw`^[\W_]*(((I|we) (have )?(found|see|saw)|there (is|are|was|were)) )?(none|nothing|nil|n/a|not applicable|(no|zero)(\W*$|( (${WORDS.join('|')}|new|open|other|further|known|security|or))* ${FAULTS}))(( ${FOUND})+[,:]|( ${FOUND})*[*_ ]*(\W*$|[.;!()\]—–✓✅]| - ))`,
  'i',
);
/** Begins like NONE, but may tell of a fault: "None in the config crashes it", "No issues except the leak". */
const DOUBTFUL = new RegExp(String.raw`^[*_( ]*(none(?! of )|no ${FAULTS}|nothing (found|that|to))\b`, 'i');
const EXCEPTION = /\b(but|except|however|although|though|besides|(apart|aside) from|other than)\b/i;
const NOT_MET = 'unmet|unsatisfied|not (?:yet |fully )?(?:met|satisfied|fulfilled)|part(?:ial)?ly met';
/** A criterion's status, set apart from the words around it. Under other headings, "failed" may tell of anything. */
const statusIn = (words: string) =>
  new RegExp(String.raw`(?:^[\W\d]*|[:|(\[*.,—–→-] ?)(?:${words})(?=[*_ ]*(?:$|[:|()\].,;—–-]))`, 'iu');
const UNMET = statusIn(NOT_MET);
const FAILED = statusIn('fail(?:ed)?|[❌✗✘].*');
const COUNT = /^\W*(\d+)(\W*$| (findings?|issues?)\W*$|\W+[a-z]+\W+\d+(\W|$))/i;
const SOME = new RegExp(String.raw`(${BLOCKING})\W+[1-9]`, 'i');
/** A count of none, or the head of a table: "Unmet: 0", "| Met | Unmet |". */
const TALLY = /\b(unmet|not met|failed)\W+(0|none)\W*($|[,|;])|(?<!not )\b(met|pass(ed)?) ?[|/] ?(unmet|not met|fail)/i;
const SETTLED = /^[([](resolved|fixed|addressed|settled|withdrawn)[)\]]/i;
const ITEM = /^(?:[-*+]|\d+[.)]|#+) +(.*)/;
const VECTOR = /\bv(?:ector)? ?(\d+)\b/i;

const MENTIONS = [
  new RegExp(
    String.raw`(?<!\b([Nn]o|[Nn]on|[Zz]ero|0)[ *-]{1,3}((${CAPITALS}|new|open|or|and)[ ,/*]{1,3}){0,5})\b(${CAPITALS}|BLOCKERS)\b`,
  ),
  new RegExp(String.raw`(\||\bseverity\b)\W{0,8}(${BLOCKING})\W{0,4}(\||$)`, 'i'),
  new RegExp(
    String.raw`(?<!\b(no|none|nothing|zero|0)\b[\w ]{0,30}|\bmet ?[|/] ?)\b(${NOT_MET})\b(?!\W*(0|none)\b)`,
    'i',
  ),
  /^\W*verdict\W+(revise|reject|fail|changes|request)/i,
];
const TITLE_LENGTH = 200;

/** `claims` are the lines that say that something blocks, but cannot be read as a finding. */
export function readFindings(text: string): { findings: Finding[]; claims: string[] } {
  const findings: Finding[] = [];
  const claims: string[] = [];
  const unmet: Omit<Finding, 'severity'>[] = [];
  /** The depth of the heading that the criteria stand under. */
  let criteria: number | undefined;
  let vector: { number: number; depth: number } | undefined;
  /** A severity that stands alone, as a heading or a line, applies to the items below it. */
  let above: { severity: Severity; depth: number | undefined; isUsed?: boolean } | undefined;
  let subject = '';
  const add = (severity: Severity, title: string, own?: string) => {
    if (!/[\p{L}\p{N}]/u.test(title) || (NONE.test(title) && !EXCEPTION.test(title))) return;
    if (isBlocking({ severity }) && (NONE.test(title) || DOUBTFUL.test(title))) claims.push(title);
    else findings.push({ severity, title: oneLine(title, TITLE_LENGTH), vector: own ? Number(own) : vector?.number });
  };

  for (const { text: written, heading } of proseOf(text)) {
    const line = written.replace(/~~.*?~~/g, '');
    if (!line.trim()) continue;
    const depth = heading?.depth;
    if (depth && depth <= (above?.depth ?? Infinity)) above = undefined;
    if (depth && depth <= (criteria ?? depth)) criteria = /criteri|requirement/i.test(line) ? depth : undefined;
    const { severity, title = '', isField } = severityIn(line) ?? {};
    const item = ITEM.exec(line)?.[1];
    const isUnmet = (UNMET.test(line) || (criteria && FAILED.test(line))) && !TALLY.test(line) && !SETTLED.test(title);
    if (isUnmet) unmet.push({ title: oneLine(item ?? line, TITLE_LENGTH), vector: vector?.number });
    if (severity && COUNT.test(title)) {
      if (SOME.test(line)) claims.push(line);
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
      if (!isUnmet && MENTIONS.some((mention) => mention.test(line))) claims.push(line);
      subject = (depth && item) || subject;
    }
  }
  return { findings: withUnmet(findings, unmet), claims };
}

function severityIn(line: string): { severity: Severity; title: string; isField: boolean } | undefined {
  const [, lead, label, word, plural, rest = ''] = FINDING.exec(line) ?? [];
  if (!word || (plural && !/^\W*(\d.*)?$|^\**:/.test(rest))) return undefined;
  if (word !== word.toUpperCase() && !(lead && SET_APART.test(rest))) return undefined;
  const title = rest.replace(/^( (findings?|issues?)(?=\**:))?[\s*_\]):|—–-]+/i, '').trim();
  return {
    severity: severityOf(word),
    title: lead!.includes('|') ? title.replace(/ ?\|$/, '').replaceAll(' | ', ', ') : title,
    isField: Boolean(label),
  };
}
