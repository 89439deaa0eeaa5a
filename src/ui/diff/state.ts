// One diff of a task, and the person's place in it.
import { type Anchor, type Comment, type DiffInfo, isSameAnchor, type Pin, pinOf } from '../../protocol/diff.ts';
import type { Field } from '../field.ts';
import type { View } from '../view.ts';
import { anchorAt, lineNear, lineOf } from './comments.ts';
import { parsePatch } from './parse.ts';
import { lastWhere, type Patch } from './patch.ts';
import { Rows } from './rows.ts';
import type { Search } from './search.ts';
import { inSlices } from './slices.ts';
import { Syntax } from './syntax.ts';
import { Viewport } from './viewport.ts';

export interface Scope {
  isNew: boolean;
  context: number;
}

/** The person's place, in a form that can be found again in a newer diff. */
export interface Bookmark {
  anchor: Anchor;
  rowsAbove: number;
  draft: DiffState['draft'];
}

export class DiffState {
  readonly scope: Scope;
  readonly syntax: Syntax;
  readonly rows = new Rows(this);
  readonly viewport: Viewport;
  comments: Comment[] = [];
  readonly commentsAt = new Map<number, Comment[]>();
  /** A comment that is being written, and the line that it is shown under. */
  draft: { anchor: Anchor; line: number; field: Field } | undefined;
  search: Search | undefined;
  /** A search that is being typed. */
  query: Field | undefined;

  /** With a pin, loads the pinned commit again. Without one, loads the branch's latest commit, which counts as a look. */
  static async load(view: View, id: string, { isNew, context }: Scope, pin?: Pin): Promise<DiffState> {
    const options = { new: isNew, context, pin: pin && pinOf(pin) };
    const { info, patch } = await view.during('Reading the diff', () => view.host.look(id, options));
    return new DiffState(info, context, await inSlices(parsePatch(patch)), () => view.set());
  }

  constructor(
    readonly info: DiffInfo,
    context: number,
    readonly patch: Patch,
    redraw: () => void,
  ) {
    this.scope = { isNew: info.isNew, context };
    this.syntax = new Syntax(patch, redraw);
    this.viewport = new Viewport(patch.length, (line) => this.rows.of(line).length);
    this.setComments(info.comments);
  }

  setComments(comments: Comment[]): void {
    this.comments = comments;
    this.commentsAt.clear();
    for (const comment of comments) {
      const line = lineOf(this.patch, comment);
      if (line !== undefined) this.commentsAt.set(line, [...(this.commentsAt.get(line) ?? []), comment]);
    }
  }

  endDraft(): void {
    if (this.draft) this.viewport.cursor = { line: this.draft.line, row: 0 };
    this.draft = undefined;
  }

  get isEmpty(): boolean {
    return this.patch.length === 0;
  }

  /** The position in the list of the file that has the cursor. */
  get file(): number {
    return this.patch.fileAt(this.viewport.cursor.line);
  }

  /** The comment that the cursor is on, or else the comment on the cursor's line. */
  get comment(): Comment | undefined {
    const { line, row } = this.viewport.cursor;
    const anchor = this.rows.of(line)[row]?.anchor ?? anchorAt(this.patch, line);
    return this.comments.find((comment) => isSameAnchor(comment, anchor));
  }

  get bookmark(): Bookmark | undefined {
    if (this.isEmpty) return undefined;
    const { line } = this.viewport.cursor;
    const rowsAbove = this.viewport.visible().findIndex((spot) => spot.line === line);
    return { anchor: anchorAt(this.patch, line), rowsAbove, draft: this.draft };
  }

  /** Goes to the next or the previous of these lines, if there is one. */
  stepThrough(lines: number[], direction: 1 | -1): void {
    const line = lines[this.nearest(lines, direction)];
    if (line !== undefined) this.viewport.jump(line);
  }

  /** The position of the first of these lines after the cursor, or of the last before it. It may lie past either end. */
  nearest(lines: number[], direction: 1 | -1, mayStay = false): number {
    const from = this.viewport.cursor.line - (direction < 0 || mayStay ? 1 : 0);
    return lastWhere(lines.length, (index) => lines[index]! <= from) + (direction > 0 ? 1 : 0);
  }

  goTo(bookmark: Bookmark | undefined): void {
    const line = bookmark && lineNear(this.patch, bookmark.anchor);
    if (!bookmark || line === undefined) return;
    const { rowsAbove, draft } = bookmark;
    this.viewport.jump(line, rowsAbove);
    this.draft = draft && { ...draft, line: lineOf(this.patch, draft.anchor) ?? line };
  }
}
