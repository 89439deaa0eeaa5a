// Finds the words to emphasise in a changed line.
import type { Patch } from './patch.ts';
import type { Range } from './text.ts';

/** In a longer run of changes, lines in the same position seldom belong together. */
const MAX_RUN = 30;
const WORDS = /[\p{L}\p{M}\p{N}_]+|./gsu;

/** The words in which a changed line differs from its other version, if it has one that is mostly the same. */
export function changedWords(patch: Patch, index: number): Range | undefined {
  const partner = partnerOf(patch, index);
  if (partner === undefined) return undefined;
  const [text, otherText] = [index, partner].map((at) => patch.textOf(patch.line(at))) as [string, string];
  const [words, others] = [text.match(WORDS) ?? [], otherText.match(WORDS) ?? []];
  const most = Math.min(words.length, others.length);
  let [head, tail] = [0, 0];
  while (head < most && words[head] === others[head]) head++;
  while (head + tail < most && words.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const [before, after] = [words.slice(0, head).join(''), words.slice(words.length - tail).join('')];
  const isAlike = 3 * (before + after).trim().length >= Math.max(text.trim().length, otherText.trim().length);
  return isAlike ? [before.length, text.length - after.length] : undefined;
}

/** The other version of a changed line. Lines pair up by position, and only where as many were added as removed. */
function partnerOf(patch: Patch, index: number): number | undefined {
  const { kind } = patch.line(index);
  if (kind !== 'added' && kind !== 'removed') return undefined;
  const toward = kind === 'removed' ? 1 : -1;
  const run = (from: number, step: number, wanted: string) => {
    let length = 0;
    while (length <= MAX_RUN && patch.line(from + length * step).kind === wanted) length++;
    return length;
  };
  const ahead = run(index, toward, kind);
  const own = ahead + run(index - toward, -toward, kind);
  const theirs = run(index + toward * ahead, toward, kind === 'added' ? 'removed' : 'added');
  return own === theirs && own <= MAX_RUN ? index + toward * own : undefined;
}
