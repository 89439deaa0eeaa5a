// Chooses a mode from the words of a request.
import { clausesOf, ordersChange } from './clauses.ts';
import type { Mode } from './modes.ts';
import { find } from './triggers.ts';

/** Matches only after a comma, semicolon or bracket at the end, so not in "PBKDF2 with 10 iterations". */
const ITERATIONS = /(?:[,;] | \()(\d+) iterations?\)?\.?\s*$/i;
const ADDRESS = /^\s*@(build)?crew\b[:,]?/i;
const INTERFACE =
  /\b(ui|ux|page|screen|button|form|dashboard|modal|dialog|menu|component|layout|theme|frontend|view)s?\b/i;
const NO_INTERFACE =
  /\b(api|endpoint|cli|backend|migration|schema|database|cron|script|webhook|library|daemon|queue|logging)s?\b/i;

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
  const clauses = clausesOf(request);
  const matches = modes.flatMap((mode) =>
    mode.triggers.flatMap((trigger) => find(trigger, clauses).map((match) => ({ ...match, mode }))),
  );
  const widest = new Map<string, number>();
  for (const { words } of matches) for (const at of words) widest.set(at, Math.max(widest.get(at) ?? 0, words.length));
  const unhidden = matches.filter(({ words }) => words.some((at) => widest.get(at) === words.length));
  const best = unhidden.reduce((lowest, { mode }) => Math.min(lowest, mode.priority), Infinity);
  const winners = unhidden.filter(({ mode }) => mode.priority === best);
  // A fault that follows an order may only be its reason, as in "remove the menu, it is broken".
  const isOrder = clauses.slice(0, 1).some(ordersChange);
  const isOutright = winners.some(({ mode, use }) => mode.outright && (use === 'verb' || !isOrder));
  const rivals = isOutright ? [] : unhidden.filter(({ use }) => use === 'verb');
  return [...new Set([...winners, ...rivals].map(({ mode }) => mode))];
}

/** Only a first guess. The planner, which has read the code, can overrule it. */
export function seemsToHaveInterface(request: string): boolean {
  return INTERFACE.test(request) || !NO_INTERFACE.test(request);
}
