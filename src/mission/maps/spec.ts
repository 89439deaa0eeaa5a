// Writes the text of a draft spec from one part of a feature map.
import { oneLine } from '../../protocol/text.ts';
import { isWritten, type MapSymbol, type Part } from '../../tasks/plans/map.ts';
import { decisionsOn, type PartInPlan } from '../../tasks/plans/parts.ts';
import { boundariesOf, placeOf } from './facts.ts';

const MAX_LENGTH = 4000;
const MAX_SIBLINGS = 12;
const TEST_FILE = /(^|\/)((tests?|specs?|__tests__)(\/|$)|test_)|[._-](test|spec)s?\.\w+$/i;

/** The files that a part changes. A file in `where` is left out if the part only uses its symbols. */
export function filesOf({ where, surface }: Part): string[] {
  const written = surface.filter(isWritten).flatMap(({ file }) => file || []);
  const own = where.filter((path) => !surface.some(({ file }) => file === path));
  return [...new Set([...written, ...own])].sort();
}

/** Why the part names no file in which its work could be done. Undefined if it names such a file. */
export function placeFault(part: Part): string | undefined {
  const files = filesOf(part);
  const changes = part.surface.filter(isWritten);
  const unplaced = changes.find(({ file }) => !file);
  if (files.some((path) => !TEST_FILE.test(path))) return undefined;
  if (unplaced) return `it names no file for ${unplaced.name}; give that symbol a file`;
  if (part.surface.length > 0 && changes.length === 0 && (part.status === 'extend' || files.length === 0))
    return 'it only uses its symbols; mark one as modify, replace or add';
  return files.length === 0 ? 'it names no file to change' : undefined;
}

/** The text below a draft's title. `siblings` are the map's other parts that get a task. */
export function specOf(placed: PartInPlan, siblings: Part[], unresolved: string[]): string {
  const { plan, map, part } = placed;
  const changes = part.surface.filter(isWritten);
  const uses = part.surface.filter((symbol) => !isWritten(symbol));
  const touching = new Set(map.edges.flatMap(({ from, to }) => (from === part.id ? to : to === part.id ? from : [])));
  const nearest = siblings.toSorted((a, b) => Number(touching.has(b.id)) - Number(touching.has(a.id)));
  const sections = {
    Goal: paragraph(part.purpose),
    'The part this builds': paragraph(`${part.label} (${part.id}), in the feature map "${map.title}". ${part.why}`),
    Unresolved: list(unresolved),
    Approach: list([
      ...changes.map((symbol) => `${mention(symbol)}: ${symbol.change} ${symbol.note}`),
      ...(changes.length > 0 ? [] : [`${part.status === 'new' ? 'Create' : 'Extend'} ${filesOf(part).join(', ')}.`]),
      ...uses.map((symbol) => `${mention(symbol)}, and leave it as it is. ${symbol.note}`),
      ...decisionsOn(placed).map(({ decided, why }) => `Decided: ${decided} ${why}`),
    ]),
    'Out of scope':
      list([
        ...boundariesOf(placed),
        ...plan.outOfScope.map(({ what }) => what),
        ...nearest.slice(0, MAX_SIBLINGS).map(({ label, id }) => `${label} (${id}), which is a task of its own`),
        ...(nearest.length > MAX_SIBLINGS ? [`The map's other ${nearest.length - MAX_SIBLINGS} tasks`] : []),
      ]) || 'Anything that the goal does not need.',
    'Definition of done': list(
      changes.length > 0 ? changes.map(({ name, change }) => `${name}: ${change}`) : [part.purpose],
      '- [ ] ',
    ),
  };
  return Object.entries(sections)
    .flatMap(([heading, text]) => (text ? `## ${heading}\n\n${text}` : []))
    .join('\n\n');
}

function mention(symbol: MapSymbol): string {
  const { use, name, signature, file } = symbol;
  return `${use[0]!.toUpperCase()}${use.slice(1)} \`${signature || name}\`${file && ` in ${placeOf(symbol)}`}`;
}

/** One line that is never a heading or a fence, since approval does not cover the text under some headings. */
const paragraph = (text: string) => oneLine(text, MAX_LENGTH).replace(/^(#|```|~~~|<)/, '\\$1');

const list = (items: string[], mark = '- ') => items.map((item) => mark + paragraph(item)).join('\n');
