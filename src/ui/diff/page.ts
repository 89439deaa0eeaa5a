// The diff view: it gives keys to a comment, a search or the table of keys.
import type { DiffAction } from '../../protocol/actions.ts';
import { type Anchor, type Comment, DIFF_LIMITS, placeOf } from '../../protocol/diff.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import type { Typing } from '../../pty/types.ts';
import { isCancel, type Page, WHEEL_ROWS } from '../dialogs/dialog.ts';
import { ViewOverPage } from '../dialogs/over-page.ts';
import { edit, textOf } from '../field.ts';
import { keyNameOf } from '../keymap.ts';
import type { Surface } from '../scene/scene.ts';
import type { View } from '../view.ts';
import { runDiffAction } from './keys.ts';
import { diffSurfaces } from './screen.ts';
import { Search } from './search.ts';
import { inSlices } from './slices.ts';
import { type Bookmark, DiffState, type Scope } from './state.ts';

/** The place in the diff, for each viewer and task, so that leaving to answer another agent does not lose it. */
const places = new WeakMap<View, Map<string, { head: string; scope: Scope; bookmark: Bookmark | undefined }>>();

/** Shows what is new in a task, or all of it the first time. `onLeave` gets the comments that are still unsent. */
export async function openDiff(view: View, id: string, onLeave: (comments: Comment[]) => void): Promise<void> {
  if (!places.has(view)) places.set(view, new Map());
  const place = places.get(view)!.get(id);
  const usual = { isNew: true, context: 3 };
  let diff = await DiffState.load(view, id, place?.scope ?? usual);
  if (diff.info.head === place?.head) diff.goTo(place.bookmark);
  else if (place && !place.scope.isNew) diff = await DiffState.load(view, id, usual, diff.info);
  view.set({ toast: undefined });
  new DiffPage(view, diff, onLeave).show();
}

export class DiffPage implements Page {
  /** Dialogs opened through this lie on the diff, and close back to it. */
  readonly overPage: View;
  readonly #wasMerged: boolean;
  #isShown = false;

  constructor(
    readonly view: View,
    public diff: DiffState,
    private readonly onLeave: (comments: Comment[]) => void,
  ) {
    this.overPage = new ViewOverPage(view, this);
    this.#wasMerged = this.#isMerged;
  }

  show(): void {
    this.view.open({ page: this, type: (typing) => this.#type(typing) });
    if (this.#isShown) return;
    this.#isShown = true;
    const stop = this.view.store.subscribe(({ dialog }) => {
      if (dialog?.page === this) return;
      stop();
      this.#isShown = false;
      this.#keepDraft();
    });
  }

  /** Shows the diff again after an editor, a difftool or a shell, unless the task has been merged meanwhile. */
  comeBack(): void {
    if (this.#isMerged === this.#wasMerged) this.show();
  }

  leave(): void {
    this.onLeave(this.diff.comments);
  }

  surfaces(): Surface[] {
    const surfaces = diffSurfaces(this.view, this.diff);
    this.#rememberPlace();
    return surfaces;
  }

  wheel(direction: number): void {
    this.diff.viewport.scroll(direction * WHEEL_ROWS);
  }

  /** Does some work and redraws. Keys that are typed meanwhile wait for the work. */
  hold(work: () => unknown): void {
    this.view.host.holdInput(this.view.attempt(work).then(() => this.view.set()));
  }

  /** Loads the diff again for the commit that was opened, even if the branch has newer commits. */
  async reload(change: Partial<Scope>): Promise<void> {
    const { info, scope, bookmark } = this.diff;
    this.diff = await DiffState.load(this.view, info.id, { ...scope, ...change }, info);
    this.diff.goTo(bookmark);
  }

  /** Saves a comment. An empty text deletes the comment. */
  async save({ path, line, isRemoved, quote, commit }: Anchor & { commit?: string }, text: string): Promise<void> {
    const { id, head } = this.diff.info;
    const comment: Comment = { path, line, isRemoved, quote, text: plainText(text).trim(), commit: commit ?? head };
    this.diff.setComments(await this.view.host.saveComment(id, comment));
  }

  /** Matches go round. With `mayStay`, a match on the cursor's own line counts. */
  goToMatch(direction: 1 | -1, mayStay = false): void {
    const { search, viewport, rows } = this.diff;
    if (!search?.lines.length) {
      this.view.say(search ? `"${oneLine(search.query)}" is not in this diff.` : 'Press / to search first.', 'alert');
      this.diff.search = undefined;
      return;
    }
    const line = search.lines.at(this.diff.nearest(search.lines, direction, mayStay) % search.lines.length)!;
    viewport.jump(line, viewport.height >> 1);
    // In a long line, the match may be many rows down.
    const row = rows.of(line).findIndex(({ spans }) => spans.some(({ inverse }) => inverse));
    viewport.move(Math.max(0, row));
  }

  get #isMerged(): boolean {
    return this.view.state.snapshot.tasks.some(({ id, merged }) => merged && id === this.diff.info.id);
  }

  #rememberPlace(): void {
    const { info, scope, bookmark } = this.diff;
    places.get(this.view)!.set(info.id, { head: info.head, scope, bookmark });
  }

  /** Saves a half-written comment, because the person may never come back. If that fails, the bookmark keeps the draft. */
  #keepDraft(): void {
    const { diff } = this;
    const { draft } = diff;
    if (!draft || !textOf(draft.field).trim()) return;
    this.#rememberPlace();
    this.hold(async () => {
      await this.save(draft.anchor, textOf(draft.field));
      diff.endDraft();
      this.#rememberPlace();
      return `Saved your comment on ${placeOf(draft.anchor)}.`;
    });
  }

  #type(typing: Typing): void {
    const name = keyNameOf(typing);
    if (this.view.state.toast) this.view.set({ toast: undefined });
    if (this.diff.draft) this.#typeComment(name, typing);
    else if (this.diff.query) this.#typeQuery(name, typing);
    else {
      const binding = this.view.state.keymap.find('diff', typing);
      if (binding) this.view.attempt(() => runDiffAction(this, binding.action as DiffAction));
    }
  }

  #typeComment(name: string, typing: Typing): void {
    const { diff } = this;
    const draft = diff.draft!;
    const end = () => diff.endDraft();
    if (isCancel(name)) end();
    // If the comment cannot be saved, its draft stays open.
    else if (name === 'enter') this.hold(() => this.save(draft.anchor, textOf(draft.field)).then(end));
    else {
      const field = edit(draft.field, typing);
      if (textOf(field).length <= DIFF_LIMITS.commentLength) draft.field = field;
      else this.view.say(`A comment is limited to ${DIFF_LIMITS.commentLength} characters.`, 'bad');
    }
  }

  #typeQuery(name: string, typing: Typing): void {
    const { diff } = this;
    const { search } = diff;
    if (name === 'enter') {
      diff.query = undefined;
      if (search) this.hold(() => inSlices(search.findAll()).then(() => this.goToMatch(1, true)));
      return;
    }
    diff.query = isCancel(name) ? undefined : edit(diff.query!, typing);
    const text = diff.query && textOf(diff.query);
    diff.search = text ? new Search(diff.patch, text) : undefined;
  }
}
