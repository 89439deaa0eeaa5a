import type { Kept, KeptMap } from '../../base/kept.ts';
import { notice } from '../../ui/dialogs/notice.ts';
import type { ViewState } from '../../ui/store.ts';
import { bold } from '../../ui/surface.ts';
import type { View } from '../../ui/view.ts';

interface Memo {
  state: Pick<ViewState, 'focus' | 'layout' | 'isAttached' | 'showsSidebar' | 'showsMission'>;
  /** Keys went to a dialog, the menu or scrolling, and not to the member. */
  tookKeys: boolean;
}

/** What the next server needs to show each viewer the same view. */
export class Memos {
  readonly #kept: KeptMap<Memo>;

  constructor(kept: Kept) {
    this.#kept = kept.section('views');
  }

  /** Keeps the memo up to date until the view closes. */
  follow(id: string, view: View): void {
    const note = ({ focus, layout, isAttached, showsSidebar, showsMission, dialog, isMenuOpen, scroll }: ViewState) => {
      const state = { focus, layout, isAttached, showsSidebar, showsMission };
      const memo = { state, tookKeys: Boolean(dialog || isMenuOpen || scroll) };
      if (!view.signal.aborted && JSON.stringify(memo) !== JSON.stringify(this.#kept.get(id))) this.#kept.set(id, memo);
    };
    note(view.state);
    view.store.subscribe(note);
    view.signal.addEventListener('abort', () => this.#kept.delete(id));
  }

  /** Keys that were meant for a dialog, or for a member that a lost key would have gone to, must not reach the focused one. */
  restore(id: string, view: View, hasLostInput: boolean): void {
    const { state, tookKeys = true } = this.#kept.get(id) ?? {};
    view.set(state);
    if (!tookKeys && !hasLostInput) return;
    const text = 'What was open here has closed, and your last keys may have been dropped. The members kept working.';
    view.open(notice(view, [bold("crew's server has restarted")], text, 'go on'));
  }
}
