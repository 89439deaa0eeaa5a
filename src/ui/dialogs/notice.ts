import { nameOf } from '../keymap.ts';
import { focusedMember, type ViewState } from '../store.ts';
import { bold, hints, plain, type Span } from '../surface.ts';
import type { View } from '../view.ts';
import { type Dialog, isCancel } from './dialog.ts';

/** Only Esc closes it, so that the rest of a line being typed reaches no member. */
export function notice(view: View, title: Span[], text: string, does: string): Dialog {
  return {
    cols: 60,
    takesEveryKey: true,
    content: () => ({ title, rows: [], notes: [[plain(text)], [], hints([['Esc', does]])] }),
    type: (typing) => isCancel(nameOf(typing)) && view.close(),
  };
}

/**
 * For when a decision has closed a dialog: one Enter or `y` too many must not answer the member behind it. The notice
 * stays for as long as that member asks. crew's own keys still work, since nobody presses those by habit.
 */
export function coverQuestion(view: View): void {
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
    if (isOpen) closeByDecision(view);
  });
}

/** The member in front has a dialog open. One about a usage limit leaves its state at `limited`. */
export function isAsking({ snapshot, focus }: ViewState): boolean {
  return snapshot.needs.some(({ kind, member }) => kind === 'question' && member !== undefined && member === focus);
}

export function closeByDecision(view: View): void {
  view.close();
  coverQuestion(view);
}
