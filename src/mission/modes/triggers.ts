// Finds a mode's triggers in a request, and judges whether the request asks for them or only uses their words.
import {
  type Clause,
  describesPart,
  endsPhrase,
  isAskedFor,
  isContent,
  isDeterminer,
  isInPhrase,
  isSubject,
  ordersChange,
  ordersMaking,
  startOfWork,
  wordsOf,
} from './clauses.ts';

/** How many words a `*` may stand for. */
const MAX_GAP = 3;
/** The rules of `clauses.ts` are for English, so a Korean phrase counts anywhere. */
const KOREAN = /\p{sc=Hangul}/u;

/** A `verb` begins the request. */
type Use = 'verb' | 'request';

interface Found {
  use: Use;
  /** Names each word of the request that the trigger covers. */
  words: string[];
}

interface Place {
  clause: Clause;
  /** The clause's number. */
  at: number;
  start: number;
  end: number;
}

/**
 * A trigger is a phrase. `a + b` needs both, `a - b` the first without the second, `^a` must come first, `~a` counts
 * as a noun too, and `a * b` may have a few words between them.
 */
export function find(trigger: string, clauses: Clause[]): Found[] {
  const [wanted = '', ...unwanted] = trigger.split(' - ');
  if (unwanted.some((phrase) => placesOf(phrase, clauses).length > 0)) return [];
  const phrases = wanted.split(' + ');
  const places = phrases.map((phrase) => placesOf(phrase, clauses));
  // One phrase must be asked for, and the others need only be there. A `^` phrase is that one.
  const leading = phrases[0]!.startsWith('^') ? phrases.slice(0, 1) : phrases;
  return leading.flatMap((phrase, index) => {
    const others = places
      .toSpliced(index, 1)
      .map((each) => each.find(({ clause, end }) => !describesPart(clause, end)));
    if (!others.every((place) => place !== undefined)) return [];
    return places[index]!.flatMap((place) => {
      const use = useOf(phrase, place);
      return use ? { use, words: [place, ...others].flatMap(wordsAt) } : [];
    });
  });
}

function useOf(phrase: string, { clause, start, end }: Place): Use | undefined {
  // In "add a test button" and "create a PR template", the phrase's noun only describes the next.
  const endsInNoun = phrase.includes('*') || (end - start > 2 && ordersChange(clause));
  if (endsInNoun && !endsPhrase(clause, end)) return undefined;
  if (phrase.startsWith('^')) return isSubject(clause, end) ? undefined : 'verb';
  if (KOREAN.test(phrase)) return 'request';
  if (ordersChange(clause)) {
    if (start === 0) return 'request';
    // To make a release may be to ship. To remove or rename one is not.
    return ordersMaking(clause) && isInPhrase(clause, 1, start) && endsPhrase(clause, end) ? 'request' : undefined;
  }
  if (describesPart(clause, end)) return undefined;
  if (phrase.startsWith('~')) return 'request';
  if (isSubject(clause, end)) return undefined;
  const from = startOfWork(clause) ?? Infinity;
  const isCarried = from <= start && isInPhrase(clause, from, start) && endsPhrase(clause, end);
  return isCarried || isAskedFor(clause, start) ? 'request' : undefined;
}

function placesOf(phrase: string, clauses: Clause[]): Place[] {
  const pieces = phrase.split('*').map(wordsOf);
  const isFirst = phrase.startsWith('^');
  return (isFirst ? clauses.slice(0, 1) : clauses).flatMap((clause, at) =>
    (isFirst ? [0] : [...clause.keys()]).flatMap((start) => {
      const end = endOf(pieces, clause, start);
      return end === undefined ? [] : { clause, at, start, end };
    }),
  );
}

/** Where the pieces of a phrase end, if they begin at `start`. */
function endOf([piece = [], ...rest]: string[][], clause: Clause, start: number): number | undefined {
  if (!piece.every((known, at) => isSame(clause[start + at], known))) return undefined;
  const after = start + piece.length;
  if (rest.length === 0) return after;
  for (let next = after; next <= after + MAX_GAP && next < clause.length; next++) {
    const end = endOf(rest, clause, next);
    if (end !== undefined || !(isContent(clause[next]!) || isDeterminer(clause[next]))) return end;
  }
  return undefined;
}

/** Korean joins its endings to the word. */
function isSame(word = '', known: string): boolean {
  return word === known || word === `${known}s` || (KOREAN.test(known) && word.startsWith(known));
}

const wordsAt = ({ at, start, end }: Place) =>
  Array.from({ length: end - start }, (_, step) => `${at}.${start + step}`);
