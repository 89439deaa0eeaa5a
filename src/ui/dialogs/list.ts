import fuzzysort from 'fuzzysort';
import { oneLine } from '../../protocol/text.ts';
import type { Size, Typing } from '../../pty/types.ts';
import { edit, fieldOf, fieldSpans, textOf } from '../field.ts';
import { nameOf } from '../keymap.ts';
import { bold, dim, hintRows, plain, type Row, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import { wrap } from '../wrap.ts';
import { type Dialog, isCancel, type PanelContent } from './dialog.ts';

const MAX_ROWS = 24;
const NOTE_ROWS = 4;
const STEPS = new Map(
  Object.entries({ up: -1, 'ctrl+p': -1, 'shift+tab': -1, down: 1, 'ctrl+n': 1, tab: 1, pageup: -10, pagedown: 10 }),
);

export interface Item extends Row {
  id: string;
  /** Shown in full below the list while the item is selected. */
  note?: string;
  /** What the filter matches; by default, all that the row shows. */
  keywords?: string;
  /** Listed whatever the filter says. */
  isPinned?: boolean;
  /** What keys do to it. */
  keys?: [key: string, does: string, run: () => unknown][];
}

export interface ListSpec {
  title: string;
  cols?: number;
  /** With a placeholder, typing filters the list. */
  filter?: string;
  empty: string;
  /** Asked at every draw, so the list is live. */
  items(query: string): Item[];
}

export class ListDialog implements Dialog {
  readonly cols: number;
  readonly #view: View;
  readonly #spec: ListSpec;
  #query = fieldOf();
  /** By id, so that a list which changes under the cursor does not change what a key acts on. */
  #selected: string | undefined;
  #shown: (Item | undefined)[] = [];

  constructor(view: View, spec: ListSpec) {
    this.#view = view;
    this.#spec = spec;
    this.cols = spec.cols ?? 72;
  }

  setQuery(text: string): void {
    this.#query = fieldOf(text);
    this.#selected = undefined;
  }

  select(id: string | undefined): void {
    this.#selected = id;
  }

  content(room: Size): PanelContent {
    const { title, filter, empty } = this.#spec;
    const { items, index } = this.#current();
    const item = items[index];
    this.#selected = item?.id;
    const head: Row[] = filter
      ? [{ left: [bold('› ', 'accent'), ...fieldSpans(this.#query, room.cols - 2, true, filter)] }]
      : [];
    const noteRows = items.some(({ note }) => note) ? Math.min(NOTE_ROWS, room.rows >> 2) : 0;
    const choices = (item?.keys ?? []).map(([key, does]): [string, string] => [key === 'enter' ? 'Enter' : key, does]);
    const keys = hintRows([...choices, ['Esc', 'close']], room.cols);
    const size = Math.max(
      1,
      Math.min(MAX_ROWS, room.rows - head.length - 1 - keys.length - (noteRows && noteRows + 1)),
    );
    const start = windowStart(index, items.length, size);
    const shown = items.slice(start, start + size);
    this.#shown = [...head.map(() => undefined), ...shown];

    const rows = shown.map(({ left, right, id }) => ({ left, right, isSelected: id === item?.id }));
    const note =
      item?.note && noteRows > 0 ? [[], ...clip(item.note, noteRows, room.cols).map((row) => [plain(row)])] : [];
    return {
      title: [bold(title)],
      aside: items.length > size ? [dim(`${index + 1}/${items.length}`)] : undefined,
      rows: [...head, ...rows],
      notes: [...(item ? note : [[plain(empty)]]), [], ...keys],
    };
  }

  type(typing: Typing): void {
    const name = nameOf(typing);
    const { items, index } = this.#current();
    const isStale = this.#selected !== undefined && items[index]?.id !== this.#selected;
    const run = items[index]?.keys?.find(([key]) => key.toLowerCase() === name)?.[2];
    const step = STEPS.get(this.#spec.filter ? name : ({ j: 'down', k: 'up' }[name as 'j'] ?? name));
    if (isCancel(name) || (name === 'q' && !this.#spec.filter)) this.#view.close();
    else if (step) this.#selected = items[Math.max(0, Math.min(index + step, items.length - 1))]?.id;
    else if (run) {
      if (!isStale) this.#view.attempt(run);
    } else if (this.#spec.filter) {
      this.#query = edit(this.#query, typing);
      this.#selected = undefined;
    }
  }

  click(row: number): void {
    const item = this.#shown[row];
    if (!item) return;
    this.#selected = item.id;
    const run = item.keys?.find(([key]) => key === 'enter')?.[2];
    if (run) this.#view.attempt(run);
  }

  #current(): { items: Item[]; index: number } {
    const query = textOf(this.#query).trimStart();
    let items = this.#spec.items(query);
    if (query) {
      const key = ({ keywords, left, right = [] }: Item) =>
        keywords ?? [...left, plain(' '), ...right].map(({ text }) => text).join('');
      const others = items.filter(({ isPinned }) => !isPinned);
      const matches = fuzzysort.go(query.slice(0, 80), others, { key, threshold: 0 }).map(({ obj }) => obj);
      items = [...items.filter(({ isPinned }) => isPinned), ...matches];
      // Its cache of every text that it has seen would grow for as long as the server runs.
      fuzzysort.cleanup();
    }
    return {
      items,
      index: Math.max(
        0,
        items.findIndex(({ id }) => id === this.#selected),
      ),
    };
  }
}

function clip(text: string, rows: number, cols: number): string[] {
  const all = wrap(oneLine(text, (rows + 1) * cols), cols - 1).map((row) => row.trimEnd());
  return all.length > rows ? [...all.slice(0, rows - 1), `${all[rows - 1]}…`] : all;
}
