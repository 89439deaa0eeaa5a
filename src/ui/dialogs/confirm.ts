import { nameOf } from '../keymap.ts';
import { bold, hints, plain } from '../surface.ts';
import type { View } from '../view.ts';

/** Only `y` agrees. Any other key, Enter too, cancels. */
export function confirm(view: View, title: string, question: string, work: () => unknown): void {
  const keys = hints([
    ['y', 'yes'],
    ['n', 'cancel'],
  ]);
  view.open({
    cols: 56,
    content: () => ({ title: [bold(title)], tone: 'alert', rows: [], notes: [[plain(question)], [], keys] }),
    type(typing) {
      view.close();
      if (nameOf(typing).toLowerCase() === 'y') view.attempt(work);
    },
  });
}
