// The verbs that begin a message between roles, such as ASSIGN and RESULT, and their parser.
import { CrewError } from '../../protocol/errors.ts';
import type { Role } from '../../protocol/members.ts';
import { didYouMean } from '../../protocol/suggest.ts';

interface Rule {
  from: Role[] | 'anyone';
  to: 'coordinator' | 'member';
  /** One of these must follow the verb. */
  outcomes?: string[];
  fields: string[];
  /** What the message's text must say. */
  needs?: string;
  /** The role that a recipient with no role takes. */
  implies?: Role;
  hasOneRecipient?: true;
}

const COORDINATOR: Pick<Rule, 'from' | 'to'> = { from: ['coordinator'], to: 'member' };
const ANYONE: Pick<Rule, 'from' | 'to' | 'fields'> = { from: 'anyone', to: 'member', fields: ['ID'] };

export const VERBS = {
  HELLO: { from: ['worker', 'tester'], to: 'coordinator', fields: ['NAME', 'ROLE', 'STATE'] },
  CENSUS: { ...COORDINATOR, fields: [], implies: 'worker' },
  ASSIGN: {
    ...COORDINATOR,
    fields: ['FILES', 'TASK', 'UNTIL', 'MAX-ITER'],
    needs: 'the task',
    implies: 'worker',
    hasOneRecipient: true,
  },
  STATUS: { from: ['worker'], to: 'coordinator', outcomes: ['ACK', 'REJECT', 'ITER'], fields: ['ID'] },
  RESULT: {
    from: ['worker'],
    to: 'coordinator',
    outcomes: ['DONE', 'BLOCKED'],
    fields: ['ID', 'EVIDENCE'],
    needs: 'evidence',
  },
  VERIFY: { ...COORDINATOR, fields: ['ID', 'CLAIM'], needs: 'the claim', implies: 'tester', hasOneRecipient: true },
  VERDICT: {
    from: ['tester', 'worker'],
    to: 'coordinator',
    outcomes: ['PASS', 'FAIL', 'BLOCKED'],
    fields: ['ID', 'EVIDENCE'],
    needs: 'evidence',
  },
  ASK: { ...ANYONE, needs: 'the question' },
  ANSWER: { ...ANYONE, needs: 'the answer' },
  PING: { ...COORDINATOR, fields: [], implies: 'worker' },
  NOTICE: { ...ANYONE, needs: 'the finding', implies: 'worker' },
  RELEASE: { ...COORDINATOR, fields: ['ID'] },
} satisfies Record<string, Rule>;

export type VerbName = keyof typeof VERBS;
/** These fields hold prose, which counts as the message's text. */
const PROSE_FIELDS = ['TASK', 'EVIDENCE', 'CLAIM'];

export interface Verb {
  name: VerbName;
  rule: Rule;
  outcome?: string;
  /** The n of `STATUS ITER n`. */
  iteration?: number;
  fields: Map<string, string>;
  text: string;
}

/** The verb of a message whose first word is one, in capitals. Any other message is plain. Throws when it is malformed. */
export function parseVerb(message: string): Verb | undefined {
  const name = nameOfVerb(message);
  if (!name) return undefined;
  const [rest = '', ...lines] = message
    .trimStart()
    .slice(name.length)
    .replace(/^:?[^\S\n]*/, '')
    .split('\n');
  const rule: Rule = VERBS[name];
  const verb: Verb = { name, rule, fields: new Map(), text: '' };
  const prose: string[] = [];
  let list: string | undefined;
  for (const line of [rule.outcomes ? takeOutcome(verb, rest) : rest, ...lines]) {
    const [, label = '', value = ''] = /^\s*([A-Za-z-]+):\s*(.*)$/s.exec(line) ?? [];
    const field = label.toUpperCase();
    const item = list && /^\s*[-*]\s+(.+)$/.exec(line)?.[1];
    if (list && item) verb.fields.set(list, `${verb.fields.get(list)},${item}`);
    else if (!rule.fields.includes(field)) prose.push(line);
    else if (PROSE_FIELDS.includes(field)) prose.push(value);
    else if (verb.fields.has(field)) throw malformed(name, `has ${field}: twice`);
    else verb.fields.set(field, value.trim());
    if (!item) list = field === 'FILES' && rule.fields.includes(field) ? field : undefined;
  }
  verb.text = prose.join('\n').trim();
  if (rule.needs && !verb.text) throw malformed(name, `needs ${rule.needs}`);
  return verb;
}

/** Whether the message begins with a verb that only a role may send. */
export function isRoleVerb(message: string): boolean {
  const name = nameOfVerb(message);
  return name !== undefined && VERBS[name].from !== 'anyone';
}

function nameOfVerb(message: string): VerbName | undefined {
  const word = /^\s*([A-Z]+)(?::|\s|$)/.exec(message)?.[1] ?? '';
  return Object.hasOwn(VERBS, word) ? (word as VerbName) : undefined;
}

export function malformed(name: VerbName, problem: string): CrewError {
  return new CrewError(
    `${name} ${problem}. Write it as: ${formOf(name)} For a plain message, do not begin with ${name} in capitals.`,
  );
}

/** How a verb is written, on one line. */
export function formOf(name: VerbName): string {
  const { outcomes, needs, fields }: Rule = VERBS[name];
  const head = [name, outcomes?.join('|').replace('ITER', 'ITER n'), needs && `<${needs}>`].filter(Boolean).join(' ');
  const lines = fields
    .filter((field) => !PROSE_FIELDS.includes(field))
    .map((field) => (field === 'FILES' ? 'FILES: a, b/' : `[${field}: …]`));
  return lines.length > 0 ? `${head}, then a line each for ${lines.join(' ')}.` : `${head}.`;
}

function takeOutcome(verb: Verb, text: string): string {
  const outcomes = verb.rule.outcomes ?? [];
  const [, word = '', rest = ''] = /^([A-Za-z]*)[\s:,.–—-]*(.*)$/s.exec(text) ?? [];
  verb.outcome = word.toUpperCase();
  if (!outcomes.includes(verb.outcome)) {
    const hint = didYouMean(verb.outcome, outcomes).trim();
    throw malformed(verb.name, `must be followed by one of ${outcomes.join(', ')}${hint && ` (${hint})`}`);
  }
  if (verb.outcome !== 'ITER') return rest;
  const [, count, note = ''] = /^([1-9]\d{0,5})\b[\s:,.]*(.*)$/s.exec(rest) ?? [];
  if (!count) throw malformed(verb.name, 'ITER needs the number of the iteration, from 1');
  verb.iteration = Number(count);
  return note;
}
