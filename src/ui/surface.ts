// Styled text, and the plain data from which every part of the screen is drawn.
import { columnsOf } from '../protocol/width.ts';

export type Tone = 'accent' | 'good' | 'busy' | 'alert' | 'bad' | 'special';

/** The terminal's own palette, so that light and dark themes both work. */
export const COLOURS: Record<Tone, string> = {
  accent: 'cyan',
  good: 'green',
  busy: 'blue',
  alert: 'yellow',
  bad: 'red',
  special: 'magenta',
};

/** A run of text with no control characters in it. */
export interface Span {
  text: string;
  tone?: Tone;
  bold?: boolean;
  dim?: boolean;
  inverse?: boolean;
  underline?: boolean;
}

/** One line. When it is too long, the left side is cut. */
export interface Row {
  left: Span[];
  right?: Span[];
  isSelected?: boolean;
}

export interface Heading {
  title: Span[];
  aside?: Span[];
}

/** What Ink is asked to draw. Plain data, because it crosses to a worker thread. */
export type Drawing =
  | ({ view: 'bar' } & Row)
  | ({ view: 'rule' } & Heading)
  | { view: 'sidebar'; rows: (Row | Heading)[] }
  | { view: 'divider' }
  | ({ view: 'panel'; rows: Row[]; notes?: Span[][]; tone?: Tone } & Heading)
  | { view: 'notice'; lines: Span[][] };

/** Rows that are laid out already. They are drawn at once, without Ink. */
export interface Cells {
  view: 'cells';
  lines: Cell[][];
}

/** A span of half blocks may have a `ground`, which is the colour of their other halves. */
export interface Cell extends Span {
  ground?: Tone;
}

export interface DrawJob {
  drawing: Drawing;
  cols: number;
  rows: number;
  hasColour: boolean;
}

export const plain = (text: string): Span => ({ text });
export const dim = (text: string): Span => ({ text, dim: true });
export const bold = (text: string, tone?: Tone): Span => ({ text, bold: true, tone });
export const toned = (text: string, tone?: Tone): Span => ({ text, tone });

/** A key and what it does. A hint without a key is not shown. */
export type Hint = [key: string, does: string, ...unknown[]];

/** Hints on one row, such as `F12 menu  F1 summon`. Those that have no key or no room are left out. */
export function hints(pairs: Hint[], maxWidth = Number.POSITIVE_INFINITY): Span[] {
  const spans: Span[] = [];
  let width = 0;
  for (const [key, does] of pairs.filter(([key]) => key)) {
    width += key.length + does.length + 3;
    if (width - 2 > maxWidth) break;
    spans.push(...(spans.length > 0 ? [plain('  ')] : []), bold(key, 'accent'), dim(` ${does}`));
  }
  return spans;
}

/** Every hint that has a key, on as many rows as it takes. */
export function hintRows(pairs: Hint[], maxWidth: number): Span[][] {
  const rows: Span[][] = [];
  for (const hint of pairs.map((pair) => hints([pair])).filter((spans) => spans.length > 0)) {
    const last = rows.at(-1);
    if (last && widthOf(last) + 2 + widthOf(hint) <= maxWidth) last.push(plain('  '), ...hint);
    else rows.push(hint);
  }
  return rows;
}

export function widthOf(spans: Span[]): number {
  return spans.reduce((sum, { text }) => sum + columnsOf(text), 0);
}

/** The first index of a window of `size` rows that shows `selected`. */
export function windowStart(selected: number, count: number, size: number): number {
  return Math.max(0, Math.min(selected - (size >> 1), count - size));
}
