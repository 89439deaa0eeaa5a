import type { Need } from '../../protocol/snapshot.ts';
import { formatAge } from '../../protocol/text.ts';
import { needSpans } from '../look.ts';
import { dim } from '../surface.ts';
import type { View } from '../view.ts';
import { openCard } from './card.ts';
import { type Item, ListDialog } from './list.ts';
import { resend } from './mail.ts';

export function openNeeds(view: View): void {
  const list = new ListDialog(view, {
    title: 'Needs you',
    cols: 90,
    empty: 'Nothing needs you. Questions, crashes and stuck messages appear here.',
    items: () =>
      view.state.snapshot.needs.map((need) => ({
        id: need.id,
        left: needSpans(need),
        right: [dim(formatAge(Date.now() - need.since))],
        note: [need.text, need.details].filter(Boolean).join(' '),
        keys: keysFor(view, need),
      })),
  });
  view.open(list);
}

function keysFor(view: View, { id, kind, member, task }: Need): Item['keys'] {
  const answer = (approve: boolean) => () => view.host.request('answer', { id, approve });
  const keys: Item['keys'] = [];
  if (member) {
    const show = () => {
      view.close();
      view.goTo(member);
    };
    keys.push(['enter', `go to ${member}`, show]);
  }
  if (task) keys.push(['enter', 'open', () => openCard(view, task)]);
  if (kind === 'request') keys.push(['y', 'approve', answer(true)], ['n', 'refuse', answer(false)]);
  if (kind === 'undelivered') keys.push(['r', 'resend', () => resend(view, id)], ['d', 'dismiss', answer(false)]);
  if (kind === 'loop') keys.push(['y', 'let them go on', answer(true)]);
  if (kind === 'held') keys.push(['y', 'its box is empty', answer(true)]);
  if (kind === 'stopped') {
    keys.push([
      'enter',
      'resume all',
      () => {
        view.close();
        return resume(view);
      },
    ]);
  }
  return keys;
}

export async function resume(view: View, name?: string): Promise<string> {
  const { resumed, failed } = await view.host.request('resume', { name });
  if (name && resumed.length > 0) view.goTo(name);
  if (failed[0]) throw new Error(`${failed[0].name} was not resumed: ${failed[0].reason}`);
  return resumed.length > 0 ? `Resumed ${resumed.join(', ')}.` : 'Nobody is stopped.';
}
