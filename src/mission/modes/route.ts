// Chooses a mode from the words of a request.
import type { Mode } from './modes.ts';

/** Matches only after a comma, semicolon or bracket at the end, so not in "PBKDF2 with 10 iterations". */
const ITERATIONS = /(?:[,;] | \()(\d+) iterations?\)?\.?\s*$/i;
const POLITE_OPENING = /^((please|(can|could|would) you|let s|i (want|need|d like) to|we need to) )+/;
const ADDRESS = /^\s*@(build)?crew\b[:,]?/i;
const INTERFACE =
  /\b(ui|ux|page|screen|button|form|dashboard|modal|dialog|menu|component|layout|theme|frontend|view)s?\b/i;
const NO_INTERFACE =
  /\b(api|endpoint|cli|backend|migration|schema|database|cron|script|webhook|library|daemon|queue|logging)s?\b/i;

interface Match {
  mode: Mode;
  /** The positions of the request's words that the trigger covers. */
  words: number[];
  /** The trigger must begin the request, so it is the request's verb. */
  isVerb: boolean;
}

/** Separates the request itself from a leading "@crew" and a trailing number of iterations. */
export function readRequest(words: string): { request: string; iterations: number | undefined } {
  const count = ITERATIONS.exec(words)?.[1];
  return {
    request: words.replace(ADDRESS, '').replace(ITERATIONS, '').trim(),
    iterations: count === undefined ? undefined : Number(count),
  };
}

/**
 * The modes that a request may mean. A longer phrase hides a shorter phrase within it, so "browser qa" is not "qa".
 * Then the lowest priority number wins. If the request's verb points to another mode, both modes are returned and
 * the person chooses: "add a health check" may well be a feature.
 */
export function route(request: string, modes: Mode[]): Mode[] {
  // The words in a URL say nothing about the work.
  const words = wordsOf(request.replace(/\S+:\/\/\S+/g, ' '))
    .join(' ')
    .replace(POLITE_OPENING, '')
    .split(' ');
  const matches = modes.flatMap((mode) =>
    mode.triggers.flatMap((trigger) =>
      find(trigger, words).map((found): Match => ({ mode, words: found, isVerb: trigger.startsWith('^') })),
    ),
  );
  const widest = new Map<number, number>();
  for (const match of matches)
    for (const at of match.words) widest.set(at, Math.max(widest.get(at) ?? 0, match.words.length));
  const unhidden = matches.filter((match) => match.words.some((at) => widest.get(at) === match.words.length));
  const best = unhidden.reduce((lowest, { mode }) => Math.min(lowest, mode.priority), Infinity);
  const winners = unhidden.filter(({ mode }) => mode.priority === best);
  const rivals = winners.some(({ mode }) => mode.outright) ? [] : unhidden.filter(({ isVerb }) => isVerb);
  return [...new Set([...winners, ...rivals].map(({ mode }) => mode))];
}

/** Only a first guess. The planner, which has read the code, can overrule it. */
export function seemsToHaveInterface(request: string): boolean {
  return INTERFACE.test(request) || !NO_INTERFACE.test(request);
}

/** A trigger is a phrase. `a + b` needs both, `a - b` the first without the second, and `^a` must come first. */
function find(trigger: string, words: string[]): number[][] {
  const [wanted = '', ...unwanted] = trigger.split(' - ');
  if (unwanted.some((phrase) => placesOf(phrase, words).length > 0)) return [];
  const [first = [], ...others] = wanted.split(' + ').map((phrase) => placesOf(phrase, words));
  if (others.some((places) => places.length === 0)) return [];
  return first.map((place) => [...place, ...others.flatMap((places) => places[0]!)]);
}

function placesOf(phrase: string, words: string[]): number[][] {
  const wanted = wordsOf(phrase);
  // Korean joins its endings to the word.
  const isSame = (word = '', known: string) =>
    word === known || word === `${known}s` || (/\p{sc=Hangul}/u.test(known) && word.startsWith(known));
  const starts = phrase.startsWith('^') ? [0] : [...words.keys()];
  return starts
    .filter((start) => wanted.every((known, at) => isSame(words[start + at], known)))
    .map((start) => wanted.map((_, at) => start + at));
}

function wordsOf(text: string): string[] {
  const folded = text.normalize('NFKC').toLowerCase();
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}
