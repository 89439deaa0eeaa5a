// Just enough English to tell a word that asks for work from one that names a thing.

/** A part of a request between punctuation marks or conjunctions, as its words in small letters. */
export type Clause = string[];

const oneOf = (words: string) => new Set(words.trim().split(/\s+/));

const POLITE_OPENING =
  /^((please|also|just|now|(can|could|would|will) you|let s|(i|we) (want|need|have|d like|would like)( you)? to|help me|i think( that)?|we (should|must)|(it s )?time to) )+/;
/** URLs, quotations, and words that only code or a file would have: `a/b`, `a.b`, `a_b`, `.a` and `--a`. */
const NAMES = /`[^`]*`|"[^"]*"|“[^”]*”|(?<!\S)'[^']*'(?!\w)|\S+/g;
const IS_NAME = /^[`"“'].*[`"”']$|^[(]?(\.|--?)\w|[/\\_]|\w[.:]\w/s;
/** Stands for a name, which is no trigger. */
const NAME = 'x';
const CLAUSE_END = /[,;:.!?()\n]| [-–—]+ |\s(?:and|then|but|so)\s/;

const DETERMINERS = oneOf('a an the this that these those my our your its their each every some any s');
const PREPOSITIONS = oneOf(
  'about after as at before between by during for from in into of on onto over per through under via with within',
);
const NEGATIONS = oneOf('not no never without cannot t');
const FINITE_VERBS =
  oneOf(`is are was were has have had does doesn don isn aren didn won can cannot could should must will would
  needs takes looks seems keeps gets shows says fails failed hangs crashes throws runs returns uses lacks`);
const LINKS = oneOf(`to or if when whenever while where what which who because since until unless it i we they me us
  again now here there today first please too only sometimes`);
/** Verbs that order a change to the code. Whatever follows one in its clause is the thing to change. */
const CHANGE_VERBS = oneOf(`add allow build bump cache change clean convert create delete deprecate disable document
  drop edit enable extend extract handle hide implement improve let log make merge migrate move optimise optimize port
  print refactor remove rename reorganise reorganize replace require restructure return revert reword rewrite set show
  simplify skip speed split stop support switch tidy translate update upgrade use write`);
const MAKING_VERBS = oneOf('add build create implement make support');
/** These cannot be read as nouns, as "build" can in "build is slow". */
const ONLY_VERBS = oneOf('add create fix implement make remove write');
const SPEAKERS = oneOf('i we you');
const QUESTION_WORDS = oneOf('why what how should');
/** Verbs that only carry the noun after them: to "do a review" is to review. */
const CARRYING_VERBS =
  /^(i |we )?(run|do|perform|conduct|start|begin|kick off|open|raise|submit|cut|prepare|need|want|give (me|it)|time for)\b/;
/** A trigger in front of one of these still names the work, as in "health check". */
const KINDS_OF_WORK = oneOf(
  'analysis assessment audit case check coverage pass qa review scan score suite test testing',
);
/** A trigger in front of one of these names a part of the project, as in "deploy script". */
const PARTS = oneOf(`action badge banner boundary branch button cache class command comment config configuration counter
  dialog directory endpoint event field file fix flag folder form function handler handling header helper hook icon
  job key label link list log logging message method module note option page panel pipeline process queue route
  script setting step tab table target task template timeout token tool tracker tracking type variable workflow`);

export function clausesOf(request: string): Clause[] {
  const text = request.normalize('NFKC').replace(NAMES, withoutName).toLowerCase();
  return text
    .split(CLAUSE_END)
    .map((clause) => `${wordsOf(clause).join(' ')} `.replace(POLITE_OPENING, '').trim())
    .filter(Boolean)
    .map((clause) => clause.split(' '));
}

export function wordsOf(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The punctuation after a name still ends its clause. */
function withoutName(word: string): string {
  return IS_NAME.test(word) ? `${NAME}${/[,;:.!?]$/.exec(word)?.[0] ?? ''}` : word;
}

const isAmong = (words: Set<string>, word = '') =>
  words.has(word) || words.has(word.replace(/e?s$/, '')) || words.has(word.replace(/s$/, ''));

/** Whether a word can be part of a noun phrase, past its determiner. */
export const isContent = (word: string): boolean =>
  ![DETERMINERS, PREPOSITIONS, NEGATIONS, FINITE_VERBS, LINKS].some((words) => words.has(word));

export const isDeterminer = (word = ''): boolean => DETERMINERS.has(word);

export const ordersChange = (clause: Clause): boolean => CHANGE_VERBS.has(clause[0]!) && !isSubject(clause, 1);

export const ordersMaking = ([first = '']: Clause): boolean => MAKING_VERBS.has(first);

/** The words that end before `end` describe a part of the project. */
export const describesPart = (clause: Clause, end: number): boolean => isAmong(PARTS, clause[end]);

/** The words that end before `end` are what their noun phrase is about, and do not describe another noun. */
export function endsPhrase(clause: Clause, end: number): boolean {
  const rest = clause.slice(end);
  const next = rest.find((word) => !isAmong(KINDS_OF_WORK, word));
  return next === undefined || !isContent(next);
}

/** The words that end before `end` begin a statement, as in "release builds are slow". */
export function isSubject(clause: Clause, end: number): boolean {
  if (ONLY_VERBS.has(clause[0]!) || QUESTION_WORDS.has(clause[0]!)) return false;
  return FINITE_VERBS.has(clause.slice(end).find((word) => !isContent(word)) ?? '');
}

/** Whether the word at `start` asks for its work, in a clause that orders no change. */
export function isAskedFor(clause: Clause, start: number): boolean {
  if (start === 0) return true;
  const before = clause.slice(0, start).findLast((word) => !isContent(word));
  // "code review" names work, and "sign releases" does not.
  if (before === undefined) return clause.slice(start).some((word) => KINDS_OF_WORK.has(word));
  if ([DETERMINERS, PREPOSITIONS, NEGATIONS].some((words) => words.has(before))) return false;
  // "we are ready to release" asks for it. "users should review orders" describes the product.
  return SPEAKERS.has(clause[0]!) || QUESTION_WORDS.has(clause[0]!) || MAKING_VERBS.has(clause[start]!);
}

/** The word at `start` is in the noun phrase that begins at `from`. */
export function isInPhrase(clause: Clause, from: number, start: number): boolean {
  return clause.slice(from, start).every((word, at) => isContent(word) || (at === 0 && DETERMINERS.has(word)));
}

/** Where the noun phrase begins that would name the work: after a verb such as "run", or at once after "a". */
export function startOfWork(clause: Clause): number | undefined {
  const verb = CARRYING_VERBS.exec(clause.join(' '))?.[0];
  return verb ? verb.split(' ').length : ['a', 'an'].includes(clause[0]!) ? 0 : undefined;
}
