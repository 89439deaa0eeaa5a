// Notices that keep stray keys from reaching a member.
import { keyNameOf } from '../keymap.ts';
import { focusedMember, type ViewState } from '../store.ts';
import { bold, hints, plain, type Span } from '../surface.ts';
import type { View } from '../view.ts';
import { type Dialog, isCancel } from './dialog.ts';

/** A message that only Esc closes, so that the rest of a line being typed reaches no member. */
export function notice(view: View, title: Span[], text: string, does: string): Dialog {
  return {
    cols: 60,
    takesEveryKey: true,
    content: () => ({ title, rows: [], notes: [[plain(text)], [], hints([['Esc', does]])] }),
    type: (typing) => isCancel(keyNameOf(typing)) && view.close(),
  };
}

/**
 * If the focused member has a dialog open, covers it with a notice for as long as it asks. Otherwise one Enter or `y` too
 * many, after one of crew's dialogs has closed, would answer the member. crew's own keys still work behind the notice.
 */
export function guardMemberDialog(view: View): void {
  const member = focusedMember(view.state);
  if (view.state.dialog || !member || !isAsking(view.state)) return;
  const { name } = member;
  const text = `Keys are kept from ${name}, so that none answers its dialog by accident.`;
  const cover = { ...notice(view, [bold(`${name} asks`)], text, `go to ${name}`), takesEveryKey: false };
  view.open(cover);
  const stop = view.store.subscribe(() => {
    const isOpen = view.state.dialog === cover;
    if (isOpen && view.state.focus === name && isAsking(view.state)) return;
    stop();
    if (isOpen) closeAndGuard(view);
  });
}

/** The focused member has a dialog open. Its state does not tell, because a dialog about a usage limit leaves it `limited`. */
export function isAsking({ snapshot, focus }: ViewState): boolean {
  return snapshot.needs.some(({ kind, member }) => kind === 'question' && member !== undefined && member === focus);
}

export function closeAndGuard(view: View): void {
  view.close();
  guardMemberDialog(view);
}
