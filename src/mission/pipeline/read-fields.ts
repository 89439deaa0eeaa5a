// Reads the score, the files and other fields from a document that was handed in without arguments.
import { itemsIn, type Line, linesIn, sectionsIn, textOf, withoutSections } from '../../base/markdown.ts';
import { entryOf } from '../../tasks/terms.ts';
import { RECORD } from '../score/record.ts';

const ACTION = /^(new|add|create|modif(y|ied)|change|edit|update|delete|remove|tests?)( files?)?(:\s*|\s+|$)/i;
/** Paths one after another, each in backticks or with a dot or a slash in it, up to a remark. */
const PATHS =
  /(?:`([^`]+)`(?:,? and |, (?=`))?|(?=[^\s`,:]*(?:\/|\.[^\s`,:]))([^\s`,:]+?)(?:,? and |, |(?=[:,]|\.?$| [-—–(])))/gy;

/** The values of the lines such as `- Score: 82`. */
export function fieldsIn(text: string, name: string): string[] {
  const field = new RegExp(String.raw`^ {0,3}(?:[-*] )?\**${name}\**:[* ]*(.*)$`, 'i');
  return proseOf(text).flatMap((line) => field.exec(line.text)?.[1] ?? []);
}

/** The document's score, converted to `scale`. Undefined if there is none, or if several scores differ. */
export function scoreIn(text: string, scale: number | undefined): number | undefined {
  const scores = fieldsIn(text, 'score').map((value) => {
    const [, points, percent, outOf] =
      /^(\d+(?:[.,]\d+)?)\** ?(?:(%)|(?:\/|(?:out )?of) ?([1-9]\d*))?/.exec(value) ?? [];
    const own = percent ? 100 : Number(outOf ?? scale);
    const number = Number(points?.replace(',', '.'));
    return scale ? Math.round((number / own) * scale * 100) / 100 : number;
  });
  return new Set(scores).size === 1 && scores[0]! <= (scale ?? Infinity) ? scores[0] : undefined;
}

/** `files` are the paths under `## Files`, undefined without that list. `unclear` are the items with no path. */
export function filesIn(text: string): { files: string[] | undefined; unclear: string[] } {
  const items = itemsIn(sectionsIn(proseOf(text), /^## +files$/i, /^##? /)[0] ?? []);
  const files: string[] = [];
  const unclear: string[] = [];
  let remarksFrom = Infinity;
  for (const { depth, lead } of items) {
    if (depth >= remarksFrom) continue;
    const words = lead.replace(/^\*\*(?!\/)(.+?)\*\*(?![/*])/, '$1').replace(ACTION, '');
    const paths = [...words.matchAll(PATHS)].map(([, ...found]) => found.find(Boolean)!);
    remarksFrom = paths.length > 0 ? depth + 1 : Infinity;
    if (/^\W*(none|nothing|n\/a|no (changes?|files?))(?![\w./-]\w)/i.test(words)) continue;
    for (const path of paths) files.push(entryOf(path.replace(/(:[\d:-]+|#L[\dL-]+)$/, '')));
    if (words && paths.length === 0) unclear.push(lead);
  }
  return { files: items.length > 0 ? files : undefined, unclear };
}

/** A document without its Handoff Record, and without the first line that names its writer. */
export function bodyOf(text: string): string {
  return textOf(withoutSections(linesIn(text), RECORD)).replace(/^<!--.*\n/, '');
}

/** The lines without code blocks and the Handoff Record, which only quote other sources. */
export function proseOf(text: string): Line[] {
  return withoutSections(linesIn(text), RECORD).filter(({ isCode }) => !isCode);
}
