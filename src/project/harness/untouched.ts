// Recognises a harness file that is still as `crew harness` wrote it, even if the stack has changed since.
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import { parseLooseJson } from '../../base/json.ts';
import { DETECTABLE } from './stack.ts';
import { inline, LABELS, RULES, TEMPLATES } from './templates.ts';

/** Spaces are ignored, since a formatter or a checkout's line endings may have changed them. */
const squeezed = (text: string) => text.replace(/\s/g, '');
/** A title may have the name of the folder that the file was written in. */
const withoutTitle = (text: string) => text.replace(/^# .*/, '');
const literal = (text: string) => squeezed(text).replace(/[^\w]/g, '\\$&');
const anyOf = (texts: string[]) => `(?:${texts.map(literal).join('|')})`;

const COMMENT = '<!--[^>]*-->';
const CODE = '`[^`]*`';
const LISTING = `(?:(?:-${CODE})+(?:-and\\d+more)?|Nonedetected\\.)`;

export function isUntouched(name: string, text: string, root: string): boolean {
  const template = Object.entries(TEMPLATES).find(([key]) => `${key}.md` === name)?.[1];
  if (!template) return false;
  const detected = anyOf([...DETECTABLE, 'none detected']);
  const slots: Record<string, string> = {
    purpose: `(?:${COMMENT}|${literal(descriptionOf(root))})`,
    stack: `(?:(?:-${anyOf(['Language', ...Object.values(LABELS)])}:${detected})+|Nonedetected\\.)`,
    checks: `(?:${COMMENT}|${CODE}seemstoproveachange\\.)`,
    found: `(?:##(?:Components|APIroutes|Locales)${LISTING})*`,
    rules: `(?:-${anyOf(Object.values(RULES))})*`,
    ...Object.fromEntries(Object.keys(LABELS).map((category) => [category, detected])),
  };
  // Every second piece is the name of a slot.
  const pieces = withoutTitle(template.text)
    .split(/\{\{(\w+)\}\}/)
    .map((piece, at) => (at % 2 ? (slots[piece] ?? LISTING) : literal(piece)));
  return new RegExp(`^${pieces.join('')}$`).test(squeezed(withoutTitle(text)));
}

function descriptionOf(root: string): string {
  const { description } = Object(attempt(() => parseLooseJson(readText(join(root, 'package.json')) ?? '')));
  return typeof description === 'string' ? inline(description) : '';
}
