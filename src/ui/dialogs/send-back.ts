// Sends a task's work back with a text, and with the comments on its diff.
import type { ReviewCard } from '../../protocol/card.ts';
import { countComments } from '../../protocol/diff.ts';
import { runForText } from '../commands.ts';
import type { View } from '../view.ts';
import { openForm } from './form.ts';

export function openSendBack(
  view: View,
  { id, seen, comments }: Pick<ReviewCard, 'id' | 'seen' | 'comments'>,
  { onSent, onCancel }: { onSent?(): void; onCancel?(): void },
): void {
  const hasComments = comments.length > 0;
  openForm(view, {
    title: `Send back: task ${id}`,
    verb: 'send',
    fields: [{ name: 'text', label: 'Text', placeholder: () => (hasComments ? 'optional' : '') }],
    note: () => (hasComments ? `With your ${countComments(comments)} on the diff.` : undefined),
    onCancel,
    async submit({ text = '' }) {
      const report = await runForText(view, 'comments', { task: id, send: true, seen, message: text });
      onSent?.();
      return report;
    },
  });
}
