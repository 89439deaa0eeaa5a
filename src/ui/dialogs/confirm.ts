// Asks a question. Only `y` agrees. Any other key, Enter too, cancels.
import { keyNameOf } from '../keymap.ts';
import { bold, hints, plain } from '../surface.ts';
import type { View } from '../view.ts';
import { isCancel } from './dialog.ts';
import { guardMemberDialog } from './notice.ts';

export function confirm(view: View, title: string, question: string, work: () => unknown, onCancel?: () => void): void {
  const keys = hints([
    ['y', 'yes'],
    ['n', 'cancel'],
  ]);
  view.open({
    cols: 56,
    content: () => ({ title: [bold(title)], tone: 'alert', rows: [], notes: [[plain(question)], [], keys] }),
    type(typing) {
      const name = keyNameOf(typing).toLowerCase();
      view.close();
      if (name === 'y') view.attempt(work);
      else onCancel?.();
      // This comes after the work has begun, because the work may move the focus.
      if (!isCancel(name)) guardMemberDialog(view);
    },
  });
}
