import { closest, distance } from 'fastest-levenshtein';

/** ` Did you mean "x"?` when a candidate differs by at most two edits. Otherwise empty. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  if (candidates.length === 0 || typed.length > 100) return '';
  const best = closest(typed, candidates);
  const slips = distance(typed.toLowerCase(), best.toLowerCase());
  return slips <= 2 && slips < best.length ? ` Did you mean "${best}"?` : '';
}
