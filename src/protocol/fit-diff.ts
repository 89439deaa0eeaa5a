import { plural } from './text.ts';

/** Generated files, whose changes can be longer than all other changes together. */
const GENERATED =
  /(\.lock|[.-]lock\.(json|ya?ml)|\/go\.(work\.)?sum|shrinkwrap\.json|\.lockfile|\.min\.(js|css)|\.map|\.snap)"?$/;
/** The largest share of the length that generated files may take. */
const GENERATED_SHARE = 0.1;
/** The share that is kept for naming the files that are left out. */
const STUBS_SHARE = 0.2;

/**
 * Shortens a diff to `maxLength` characters. Short files are chosen first and generated files last, so that one long
 * file cannot push out the others. Each file that is left out is named.
 */
export function fitDiff(diff: string, maxLength: number): string {
  const files = diff.split(/\n(?=diff --(?:git|cc) )/).map((text) => {
    const [header = ''] = text.split('\n', 1);
    return { text, header, isGenerated: GENERATED.test(header), isShown: false };
  });
  const isWhole = diff.length <= maxLength;
  let room = isWhole ? Number.POSITIVE_INFINITY : maxLength * (1 - STUBS_SHARE);
  let generatedRoom = maxLength * GENERATED_SHARE;
  for (const file of files.toSorted(
    (a, b) => Number(a.isGenerated) - Number(b.isGenerated) || a.text.length - b.text.length,
  )) {
    const { length } = file.text;
    file.isShown = length < room && !(file.isGenerated && length > generatedRoom);
    if (file.isShown) room -= length + 1;
    if (file.isShown && file.isGenerated) generatedRoom -= length + 1;
  }
  const ordered = files.toSorted((a, b) => Number(a.isGenerated) - Number(b.isGenerated));
  const shown = ordered.filter(({ isShown }) => isShown).map(({ text }) => text);
  const left = ordered.filter(({ isShown }) => !isShown);
  let stubRoom = maxLength * STUBS_SHARE - 100;
  const stubs = left
    .map(({ header }) => `${header}\n… This file's change is too long to show here. Read the file itself.`)
    .filter(({ length }) => {
      stubRoom -= length + 1;
      return stubRoom >= 0;
    });
  const unnamed = left.length - stubs.length;
  return [...shown, ...stubs, ...(unnamed > 0 ? [`… ${plural(unnamed, 'more file')} changed too.`] : [])].join('\n');
}
