// Parses the Handoff Record, the last section of a stage's document, which lists its inputs, outputs and decisions.
import { posix } from 'node:path';
import { type Item, itemsIn, type Line, linesIn, proseIn, sectionsIn } from '../../base/markdown.ts';
import { recipientsIn } from './writers.ts';

export interface Reference {
  path: string;
  anchor: string;
  line: number;
  /** What follows the arrow. */
  note: string;
}

export interface Fault {
  flag: 'MISSING_HANDOFF_RECORD' | 'INCOMPLETE_HANDOFF_RECORD' | `MALFORMED_${keyof typeof PARTS}`;
  line: number;
  detail: string;
}

const HEADING = '## Handoff Record';
export const RECORD = /^## Handoff Record$/;
const REFERENCE = /^- +`([^`#]+)#([^`]+)` +→ +(.+)/s;
const PARTS = {
  INPUTS: {
    heading: '### Inputs consumed',
    example: '- `01-plan.md#limits` → what you took from it',
    problem: referenceProblem,
  },
  OUTPUTS: {
    heading: '### Outputs for next agents',
    example: '- `03-dev-notes.md#changes` → qa-tester + reviewer',
    problem: (item: Item) =>
      referenceProblem(item) ?? (recipientsIn(referenceOf(item).note).length > 0 ? undefined : 'names no recipient'),
  },
  DECISIONS: {
    heading: '### Decisions NOT covered by inputs',
    example: '- Kept the old route. Reason: bookmarks use it.',
    problem: ({ text }: Item) => (/\S\. Reason: +\S/.test(text) ? undefined : 'lacks ". Reason: " and a reason'),
  },
};

export const RECORD_FORM = `End your document with this block, outside any code fence, its headings exactly as here:

${[HEADING, ...Object.values(PARTS).flatMap(({ heading, example }) => [heading, example])].join('\n')}

List what you really used, and "- none" where there is nothing. Cite an output addressed to you exactly as its writer did.
A path is a document's bare name, harness/NAME.md, or a path from the repository's root. The anchor must be a heading of \
that file in lower case, with hyphens for spaces and no other punctuation: "## 2. Rate limits" is #2-rate-limits, and a \
repeat is #2-rate-limits-1. In a source file, give a symbol as the anchor. Recipients are persona names or user, joined by " + ".`;

/** The faults in a record's form. Only the score checks whether its files and anchors exist. */
export function recordFaults(text: string): string[] {
  return parseRecord(text).faults.map(({ detail }) => detail);
}

export function citedIn(text: string): string[] {
  return [...new Set(parseRecord(text).inputs.map(formatReference))];
}

export function formatReference({ path, anchor }: Reference): string {
  return `${path}#${anchor}`;
}

export function parseRecord(text: string): { inputs: Reference[]; outputs: Reference[]; faults: Fault[] } {
  const block = sectionsIn(proseIn(text), RECORD).at(-1);
  if (!block) return { inputs: [], outputs: [], faults: [missingRecord(text)] };
  const faults: Fault[] = [];
  const validItems = (name: keyof typeof PARTS) => {
    const { heading, example, problem } = PARTS[name];
    const form = `"${example}", or "- none"`;
    const items = itemsIn(sectionsIn(block, new RegExp(`^${heading}$`), /^#/).flat()).filter(({ depth }) => !depth);
    if (items.length === 0) {
      const { number, text } = lookalike(heading, block) ?? block[0]!;
      const cause = text === HEADING ? 'the record lacks' : text === heading ? 'no item follows' : 'write exactly';
      const detail = `Line ${number}: ${cause} the heading "${heading}". Under it go items like ${form}.`;
      faults.push({ flag: 'INCOMPLETE_HANDOFF_RECORD', line: number, detail });
    }
    return items.filter((item) => {
      if (isNone(item)) return false;
      const cause = item.text.startsWith('- ') ? problem(item) : 'does not begin with "- " and text';
      const detail = `Line ${item.number}: the item ${cause}. Write it like ${form}.`;
      if (cause) faults.push({ flag: `MALFORMED_${name}`, line: item.number, detail });
      return !cause;
    });
  };
  const inputs = validItems('INPUTS').map(referenceOf);
  const outputs = validItems('OUTPUTS').map(referenceOf);
  validItems('DECISIONS');
  return { inputs, outputs, faults };
}

export const isNone = ({ text }: Item): boolean => /^- +none\.?$/i.test(text);

function referenceOf({ number, text }: Item): Reference {
  const [, path = '', anchor = '', note = ''] = REFERENCE.exec(text) ?? [];
  return { path, anchor, note, line: number };
}

function referenceProblem(item: Item): string | undefined {
  const { path } = referenceOf(item);
  if (/^([/\\~]|[a-z][a-z\d+.-]*:[/\\])/i.test(path)) return 'has an absolute path or a URL';
  if (path) return /^\.\.(\/|$)/.test(posix.normalize(path)) ? 'has a path that leaves the repository' : undefined;
  const quoted = /^- +`([^`]+)`/.exec(item.text)?.[1];
  if (!quoted) return 'does not begin with a reference in backticks';
  return /^[^#]+#./.test(quoted) ? 'needs " → " (U+2192) and text after its reference' : 'needs both path and #anchor';
}

function missingRecord(text: string): Fault {
  const lines = linesIn(text);
  const near = lookalike(HEADING, lines);
  const line = near?.number ?? text.split(/\r\n?|\n/).length;
  const headings = Object.values(PARTS).map(({ heading }) => `"${heading}"`);
  let cause = `the document ends without a record. Add "${HEADING}" with the headings ${headings.join(', ')}`;
  if (near?.text === HEADING)
    cause = 'the record is inside a code fence, or after one that is never closed. Move it out';
  else if (near) cause = `write exactly the heading "${HEADING}", in that letter case and alone on its line`;
  return { flag: 'MISSING_HANDOFF_RECORD', line, detail: `Line ${line}: ${cause}.` };
}

/** The last line that was probably meant as this heading. */
function lookalike(heading: string, lines: Line[]): Line | undefined {
  const letters = (text: string) => text.toLowerCase().replace(/[^a-z]/g, '');
  const wanted = letters(heading);
  return lines.findLast(({ text }) => /^\s*[#*]/.test(text) && letters(text).startsWith(wanted));
}
