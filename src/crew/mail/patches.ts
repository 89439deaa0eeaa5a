// Every byte of a patch counts, down to its line ends, and typed text cannot carry every byte.
import { CrewError } from '../../protocol/errors.ts';

const HUNK = /^@@ -\d+(,\d+)? \+\d+(,\d+)? @@/m;
const START = /^(diff --git |--- |@@ -\d)/m;

export const beginsWithPatch = (text: string): boolean => text.search(START) === 0 && HUNK.test(text);

/** git refuses a patch whose last line has no end. */
export const withPatchEnded = (text: string): string => (HUNK.test(text) && !text.endsWith('\n') ? `${text}\n` : text);

/** What to say in place of a text whose patch was changed in making it `safe`. Undefined when the patch is whole. */
export function inPlaceOfPatch(given: string, safe: string): string | undefined {
  if (!HUNK.test(given)) return undefined;
  if (given.includes('\ufffd'))
    throw new CrewError('The patch has bytes that are not UTF-8 text. Save it, and send it with --file.');
  if (given.replace(/\n+$/, '') === safe) return undefined;
  return `${safe.slice(0, safe.search(START))}The patch is in the first attached file.`;
}
