// What a view leaves with the terminal host, so that the next server can show the same view.
import type { Claim } from '../../pty/host/messages.ts';
import { notice } from '../../ui/dialogs/notice.ts';
import type { ViewState } from '../../ui/store.ts';
import { bold } from '../../ui/surface.ts';
import type { View } from '../../ui/view.ts';

export function memoOf({
  focus,
  layout,
  isAttached,
  showsSidebar,
  showsMission,
  dialog,
  isMenuOpen,
  scroll,
}: ViewState) {
  return {
    state: { focus, layout, isAttached, showsSidebar, showsMission },
    tookKeys: Boolean(dialog || isMenuOpen || scroll),
  };
}

/** Keys that were meant for a dialog, or for the member that a lost key would have gone to, must not reach the focused member. */
export function restoreView(view: View, { memo, hasLostInput }: Claim): void {
  const { state, tookKeys } = (memo ?? {}) as Partial<ReturnType<typeof memoOf>>;
  view.set(state);
  if (!tookKeys && !hasLostInput) return;
  const text = 'What was open here has closed, and your last keys may have been dropped. The members kept working.';
  view.open(notice(view, [bold("crew's server has restarted")], text, 'go on'));
}
