// Styling, wrapping and aligning spans, for the pages that are drawn without Ink.
import { nameOfUnseen, UNSEEN } from '../../protocol/diff.ts';
import { columnsOf, rowRanges } from '../../protocol/width.ts';
import { dim, plain, type Span, widthOf } from '../surface.ts';

const TAB_WIDTH = 4;
const SPECIAL = new RegExp(`(\t|${UNSEEN.source})`);

export type Range = [start: number, end: number];
/** A look for a part of a text. */
export type Mark = [...Range, look: Omit<Span, 'text'>];

/** Any text as spans, with later marks on top of earlier ones. Tabs become spaces, and what cannot be seen is named. */
export function styled(text: string, marks: Mark[] = []): Span[] {
  const cuts = [0, text.length, ...marks.map(([start]) => start), ...marks.map(([, end]) => end)];
  const edges = [...new Set(cuts)].filter((at) => at >= 0 && at <= text.length).sort((a, b) => a - b);
  const spans: Span[] = [];
  let column = 0;
  for (let at = 1; at < edges.length; at++) {
    const [from, to] = [edges[at - 1]!, edges[at]!];
    const look = {};
    for (const [start, end, more] of marks) if (start <= from && to <= end) Object.assign(look, more);
    for (const [index, part] of text.slice(from, to).split(SPECIAL).entries()) {
      if (part === '\t') spans.push({ ...look, text: ' '.repeat(TAB_WIDTH - (column % TAB_WIDTH)) });
      else if (index % 2 === 1) spans.push({ ...look, text: nameOfUnseen(part), tone: 'alert', dim: part === '\r' });
      else if (part) spans.push({ ...look, text: part });
      else continue;
      column += spans.at(-1)!.text.length;
    }
  }
  return spans;
}

/** Rows of at most `width` columns. A row ends after a space if that leaves it mostly full. */
export function wrap(spans: Span[], width: number): Span[][] {
  const text = spans.map((span) => span.text).join('');
  return rowRanges(text, width, 0, 1 / 3).map(([start, end]) => slice(spans, start, end));
}

/** One row of exactly `width` columns, with `fill` between its sides. When it is too long, the left side is cut. */
export function justify(left: Span[], right: Span[], width: number, fill = plain(' ')): Span[] {
  const room = width - widthOf(right);
  const kept = widthOf(left) > room ? [...wrap(left, room - 1)[0]!, dim('…')] : left;
  return [...kept, { ...fill, text: fill.text.repeat(Math.max(0, room - widthOf(kept))) }, ...right];
}

/** Cuts the start of a path that is too long, because the end says the most. */
export function tailOf(path: string, width: number): string {
  if (columnsOf(path) <= width) return path;
  const characters = [...path].slice(-width);
  while (characters.length > 0 && columnsOf(characters.join('')) >= width) characters.shift();
  return `…${characters.join('')}`;
}

function slice(spans: Span[], start: number, end: number): Span[] {
  let at = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(0, start - at), Math.max(0, end - at));
    at += span.text.length;
    return text ? { ...span, text } : [];
  });
}
