// A dialog that lists items, each with a note and keys of its own, and may filter them.
import fuzzysort from 'fuzzysort';
import { oneLine } from '../../protocol/text.ts';
import { wrap } from '../../protocol/width.ts';
import type { Size, Typing } from '../../pty/types.ts';
import { edit, fieldOf, fieldSpans, textOf } from '../field.ts';
import { keyNameOf } from '../keymap.ts';
import { bold, dim, type Hint, hintRows, plain, type Row, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import { type Choice, type Dialog, isCancel, type PanelContent } from './dialog.ts';
import { openReader } from './reader.ts';

const MAX_ROWS = 24;
const NOTE_ROWS = 4;
const STEPS = new Map(
  Object.entries({ up: -1, 'ctrl+p': -1, 'shift+tab': -1, down: 1, 'ctrl+n': 1, tab: 1, pageup: -10, pagedown: 10 }),
);

export interface Item extends Row {
  id: string;
  /** Shown below the list while the item is selected. A note that is too long for that place can be opened whole. */
  note?: string | (() => string);
  /** The key that agrees to the note. If the note is cut, this key opens it whole, and agrees only there. */
  agreesBy?: string;
  /** What the filter matches; by default, all that the row shows. */
  keywords?: string;
  /** Listed whatever the filter says. */
  isPinned?: boolean;
  /** The keys that act on this item. */
  keys?: Choice[];
}

interface ListSpec {
  title: string;
  cols?: number;
  /** The filter's placeholder. Only if it is given does typing filter the list. */
  filter?: string;
  empty: string;
  /** A function is called at every draw, so that the list is live. */
  items: Item[] | ((query: string) => Item[]);
  /** The id of the item that is selected at first. */
  selected?: string;
}

export function openList(view: View, spec: ListSpec) {
  const list = new ListDialog(view, spec);
  view.open(list);
  return list;
}

class ListDialog implements Dialog {
  readonly cols: number;
  #query = fieldOf();
  /** An id and not an index, so that a list which changes under the cursor does not change what a key acts on. */
  #selected: string | undefined;
  #shown: (Item | undefined)[] = [];
  #room: Size | undefined;

  constructor(
    private readonly view: View,
    private readonly spec: ListSpec,
  ) {
    this.cols = spec.cols ?? 72;
    this.#selected = spec.selected;
  }

  setQuery(text: string): void {
    this.#query = fieldOf(text);
    this.#selected = undefined;
  }

  content(room: Size): PanelContent {
    const { title, filter, empty } = this.spec;
    const { items, index } = this.#current();
    const item = items[index];
    this.#selected = item?.id;
    const head: Row[] = filter
      ? [{ left: [bold('› ', 'accent'), ...fieldSpans(this.#query, room.cols - 2, true, filter)] }]
      : [];
    this.#room = room;
    const noteRows = items.some(({ note }) => note) ? noteRowsIn(room) : 0;
    const clipped = clip(noteOf(item), room);
    const choices = (item?.keys ?? []).map(([key, does]): Hint => [key === 'enter' ? 'Enter' : key, does]);
    const keys = hintRows([...choices, [clipped.isCut && !filter ? '→' : '', 'read all'], ['Esc', 'close']], room.cols);
    const otherRows = head.length + 1 + keys.length + (noteRows && noteRows + 1);
    const size = Math.max(1, Math.min(MAX_ROWS, room.rows - otherRows));
    const start = windowStart(index, items.length, size);
    const shown = items.slice(start, start + size);
    this.#shown = [...head.map(() => undefined), ...shown];

    const rows = shown.map(({ left, right, id }) => ({ left, right, isSelected: id === item?.id }));
    const note = item?.note && noteRows > 0 ? [[], ...clipped.rows.map((row) => [plain(row)])] : [];
    return {
      title: [bold(title)],
      aside: items.length > size ? [dim(`${index + 1}/${items.length}`)] : undefined,
      rows: [...head, ...rows],
      notes: [...(item ? note : [[plain(empty)]]), [], ...keys],
    };
  }

  type(typing: Typing): void {
    const name = keyNameOf(typing);
    const { items, index } = this.#current();
    const item = items[index];
    const isStale = this.#selected !== undefined && item?.id !== this.#selected;
    const run = item?.keys?.find(([key]) => key.toLowerCase() === name)?.[2];
    const step = STEPS.get(this.spec.filter ? name : ({ j: 'down', k: 'up' }[name as 'j'] ?? name));
    const wantsWholeNote = name === item?.agreesBy || (name === 'right' && !this.spec.filter);
    if (isCancel(name) || (name === 'q' && !this.spec.filter)) this.view.close();
    else if (step) this.#selected = items[Math.max(0, Math.min(index + step, items.length - 1))]?.id;
    else if (item && !isStale && wantsWholeNote && this.#isCut(item)) this.#read(item);
    else if (run) {
      if (!isStale) this.view.attempt(run);
    } else if (this.spec.filter) {
      this.#query = edit(this.#query, typing);
      this.#selected = undefined;
    }
  }

  click(row: number): void {
    const item = this.#shown[row];
    if (!item) return;
    this.#selected = item.id;
    const run = item.keys?.find(([key]) => key === 'enter')?.[2];
    if (run) this.view.attempt(run);
  }

  #isCut(item: Item): boolean {
    // A key may come before the list is drawn.
    return clip(noteOf(item), this.#room ?? leastRoom(this.view.state.size)).isCut;
  }

  #read(item: Item): void {
    const view = this.view;
    const decision = item.keys?.find(([key]) => key === item.agreesBy);
    openReader(view, { title: this.spec.title, text: noteOf(item), decision, back: () => view.open(this) });
  }

  #current(): { items: Item[]; index: number } {
    const query = textOf(this.#query).trimStart();
    let items = Array.isArray(this.spec.items) ? this.spec.items : this.spec.items(query);
    if (query) {
      const key = ({ keywords, left, right = [] }: Item) =>
        keywords ?? [...left, plain(' '), ...right].map(({ text }) => text).join('');
      const others = items.filter(({ isPinned }) => !isPinned);
      const matches = fuzzysort.go(query.slice(0, 80), others, { key, threshold: 0 }).map(({ obj }) => obj);
      items = [...items.filter(({ isPinned }) => isPinned), ...matches];
      // fuzzysort caches every text that it has seen, and would grow for as long as the server runs.
      fuzzysort.cleanup();
    }
    const index = items.findIndex(({ id }) => id === this.#selected);
    return { items, index: Math.max(0, index) };
  }
}

const noteOf = (item: Item | undefined) => (typeof item?.note === 'function' ? item.note() : (item?.note ?? ''));
const noteRowsIn = ({ rows }: Size) => Math.min(NOTE_ROWS, rows >> 2);
/** A panel is at least this large, whatever is beside it. */
const leastRoom = ({ cols, rows }: Size): Size => ({ cols: Math.min(cols, 72) - 4, rows: rows - 6 });

function clip(text: string, room: Size): { rows: string[]; isCut: boolean } {
  const size = noteRowsIn(room);
  const length = (size + 1) * room.cols;
  const all = wrap(oneLine(text, length), room.cols - 1).map((row) => row.trimEnd());
  const isCut = text.length > length || (text !== '' && all.length > size);
  return {
    rows: all.slice(0, size).map((row, at, shown) => (isCut && at === shown.length - 1 ? `${row}…` : row)),
    isCut,
  };
}
