import type { DiffAction } from '../../protocol/actions.ts';
import { type Anchor, type Comment, DIFF_LIMITS, placeOf } from '../../protocol/diff.ts';
import { plainText } from '../../protocol/text.ts';
import type { Typing } from '../../pty/types.ts';
import { isCancel, type Page, WHEEL_ROWS } from '../dialogs/dialog.ts';
import { ViewOverPage } from '../dialogs/over-page.ts';
import { edit, textOf } from '../field.ts';
import { nameOf } from '../keymap.ts';
import type { Surface } from '../scene/scene.ts';
import type { View } from '../view.ts';
import { runDiffAction } from './keys.ts';
import { stepThrough } from './moves.ts';
import { type Bookmark, Review, type Scope } from './review.ts';
import { diffSurfaces } from './screen.ts';
import { Search } from './search.ts';
import { inSlices } from './slices.ts';

/** For each viewer and task, so that leaving to answer another agent does not lose the place. */
const places = new WeakMap<View, Map<string, { head: string; scope: Scope; bookmark: Bookmark | undefined }>>();

/** Shows what is new in a task, or all of it the first time. `onLeave` gets the comments that are still unsent. */
export async function openDiff(view: View, id: string, onLeave: (comments: Comment[]) => void): Promise<void> {
  if (!places.has(view)) places.set(view, new Map());
  const place = places.get(view)!.get(id);
  const usual = { isNew: true, context: 3 };
  let review = await Review.load(view, id, place?.scope ?? usual);
  if (review.info.head === place?.head) review.goTo(place.bookmark);
  else if (place && !place.scope.isNew) review = await Review.load(view, id, usual, review.info);
  view.set({ toast: undefined });
  new DiffPage(view, review, onLeave).show();
}

/** The diff view: it gives keys to a comment, a search or the table of keys. */
export class DiffPage implements Page {
  readonly view: View;
  /** Dialogs opened through this lie on the diff, and close back to it. */
  readonly over: View;
  review: Review;
  readonly #onLeave: (comments: Comment[]) => void;
  readonly #wasMerged: boolean;
  #isShown = false;

  constructor(view: View, review: Review, onLeave: (comments: Comment[]) => void) {
    this.view = view;
    this.over = new ViewOverPage(view, this);
    this.review = review;
    this.#onLeave = onLeave;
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

  /** From one of the person's tools, unless the work has been merged meanwhile. */
  comeBack(): void {
    if (this.#isMerged === this.#wasMerged) this.show();
  }

  leave(): void {
    this.#onLeave(this.review.comments);
  }

  surfaces(): Surface[] {
    const surfaces = diffSurfaces(this.view, this.review);
    this.#rememberPlace();
    return surfaces;
  }

  wheel(direction: number): void {
    this.review.viewport.scroll(direction * WHEEL_ROWS);
  }

  /** Keys typed meanwhile wait for it. */
  hold(work: () => unknown): void {
    this.view.host.holdInput(this.view.attempt(work).then(() => this.view.set()));
  }

  /** It stays with the commit that was opened, whatever the branch has got since. */
  async reload(change: Partial<Scope>): Promise<void> {
    const { info, scope, bookmark } = this.review;
    this.review = await Review.load(this.view, info.id, { ...scope, ...change }, info);
    this.review.goTo(bookmark);
  }

  /** With no text, it deletes the comment. */
  async save({ path, line, isRemoved, quote, commit }: Anchor & { commit?: string }, text: string): Promise<void> {
    const { id, head } = this.review.info;
    const comment: Comment = { path, line, isRemoved, quote, text: plainText(text).trim(), commit: commit ?? head };
    this.review.setComments(await this.view.host.saveComment(id, comment));
  }

  get #isMerged(): boolean {
    return this.view.state.snapshot.tasks.some(({ id, merged }) => merged && id === this.review.info.id);
  }

  #rememberPlace(): void {
    const { info, scope, bookmark } = this.review;
    places.get(this.view)!.set(info.id, { head: info.head, scope, bookmark });
  }

  /** The person may never be back at this commit or in this view. If it cannot be saved, it stays with the place. */
  #keepDraft(): void {
    const { review } = this;
    const { draft } = review;
    if (!draft || !textOf(draft.field).trim()) return;
    this.#rememberPlace();
    this.hold(async () => {
      await this.save(draft.anchor, textOf(draft.field));
      review.endDraft();
      this.#rememberPlace();
      return `Saved your comment on ${placeOf(draft.anchor)}.`;
    });
  }

  #type(typing: Typing): void {
    const name = nameOf(typing);
    if (this.view.state.toast) this.view.set({ toast: undefined });
    if (this.review.draft) this.#typeComment(name, typing);
    else if (this.review.query) this.#typeQuery(name, typing);
    else {
      const binding = this.view.state.keymap.find('diff', typing);
      if (binding) this.view.attempt(() => runDiffAction(this, binding.action as DiffAction));
    }
  }

  #typeComment(name: string, typing: Typing): void {
    const { review } = this;
    const draft = review.draft!;
    const end = () => review.endDraft();
    if (isCancel(name)) end();
    // If it cannot be saved, it stays to be written on.
    else if (name === 'enter') this.hold(() => this.save(draft.anchor, textOf(draft.field)).then(end));
    else {
      const field = edit(draft.field, typing);
      if (textOf(field).length <= DIFF_LIMITS.commentLength) draft.field = field;
      else this.view.say(`A comment is limited to ${DIFF_LIMITS.commentLength} characters.`, 'bad');
    }
  }

  #typeQuery(name: string, typing: Typing): void {
    const { review } = this;
    const { search } = review;
    if (name === 'enter') {
      review.query = undefined;
      if (search) this.hold(() => inSlices(search.findAll()).then(() => stepThrough(this, 'matches', 1, true)));
      return;
    }
    review.query = isCancel(name) ? undefined : edit(review.query!, typing);
    const text = review.query && textOf(review.query);
    review.search = text ? new Search(review.patch, text) : undefined;
  }
}
