// The lower part of the Office: which tab it shows, for whom, and how far back.
import { oneLine } from '../../protocol/text.ts';
import type { Size } from '../../pty/types.ts';
import { justify, wrap } from '../diff/text.ts';
import { type Field, fieldOf, textOf } from '../field.ts';
import { dim, plain, type Span } from '../surface.ts';
import { type Entry, nameSpan, TABS, type Tab } from './entries.ts';

const NARROW_COLS = 72;

export class Log {
  tab: Tab = 'Events';
  /** Only what concerns this member or session is shown. */
  source: string | undefined;
  query: Field = fieldOf();
  isSearching = false;
  /** The log takes the floor's place too. */
  isLarge = false;
  rowsBack = 0;
  /** While the log is scrolled back, entries newer than this time are hidden, so that the text stands still. */
  #until = Number.POSITIVE_INFINITY;

  change(change: Partial<Pick<Log, 'tab' | 'source' | 'query' | 'isSearching'>>): void {
    Object.assign(this, change);
    this.rowsBack = 0;
  }

  stepTab(step: number): void {
    this.change({ tab: TABS.at((TABS.indexOf(this.tab) + step) % TABS.length) });
  }

  scroll(rows: number): void {
    if (this.rowsBack === 0) this.#until = Date.now();
    this.rowsBack = Math.max(0, this.rowsBack - rows);
  }

  /** The rows to show, the newest last. */
  rows(entries: Entry[], { cols, rows }: Size): Span[][] {
    const shown: Span[][] = [];
    for (const entry of entries.toReversed()) {
      if (shown.length >= rows + this.rowsBack) break;
      if (this.#admits(entry)) shown.unshift(...rowsOf(entry, cols));
    }
    this.rowsBack = Math.min(this.rowsBack, Math.max(0, shown.length - rows));
    return shown.slice(0, shown.length - this.rowsBack).slice(-rows);
  }

  #admits({ at, sources, lines }: Entry): boolean {
    if ((this.rowsBack > 0 && at > this.#until) || (this.source && !sources.includes(this.source))) return false;
    const query = textOf(this.query).toLowerCase();
    if (!query) return true;
    const words = lines().flatMap((spans) => spans.map(({ text }) => text).join(''));
    return [...sources, ...words].some((text) => text.toLowerCase().includes(query));
  }
}

function rowsOf({ at, sources: [source = ''], lines }: Entry, cols: number): Span[][] {
  const nameCols = cols < NARROW_COLS ? 7 : cols < 120 ? 11 : 16;
  const clock = new Date(at).toTimeString().slice(0, cols < NARROW_COLS ? 5 : 8);
  const time = at ? clock : 'now'.padEnd(clock.length);
  const gutter = [dim(` ${time} `), ...justify([nameSpan(oneLine(source))], [], nameCols), dim(' │ ')];
  const indent = time.length + nameCols + 2;
  return lines()
    .flatMap((spans) => wrap(spans, cols - indent - 4))
    .map((spans, row) => [...(row === 0 ? gutter : [plain(' '.repeat(indent)), dim(' │ ')]), ...spans]);
}
