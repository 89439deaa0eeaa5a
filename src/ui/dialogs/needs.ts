import type { Need } from '../../protocol/snapshot.ts';
import { formatAge } from '../../protocol/text.ts';
import { needSpans } from '../look.ts';
import { dim, plain, type Row, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { openCard } from './card.ts';
import { goElsewhere } from './crews.ts';
import { type Item, ListDialog } from './list.ts';
import { resend } from './mail.ts';
import { closeByDecision } from './notice.ts';
import { openRun } from './run.ts';

export function openNeeds(view: View, selected?: string): void {
  const list = new ListDialog(view, {
    title: 'Needs you',
    cols: 90,
    empty: 'Nothing needs you. Questions, crashes and stuck messages appear here.',
    items: () =>
      view.state.snapshot.needs.map((need) => ({
        id: need.id,
        ...needRow(need),
        ...noteOn(view, need),
        keys: keysFor(view, need),
      })),
  });
  list.select(selected);
  view.open(list);
}

function noteOn(view: View, { id, kind, text, details, elsewhere }: Need): Pick<Item, 'note' | 'agreesBy'> {
  const brief = [text, details].filter(Boolean).join(kind === 'task' ? ' · ' : ' ');
  if (elsewhere) return { note: brief };
  return { note: () => view.host.wholeNeed(id) ?? brief, agreesBy: kind === 'request' ? 'y' : undefined };
}

export function needRow(need: Need): Row {
  return { left: labelledSpans(need), right: [dim(formatAge(Date.now() - need.since))] };
}

/** Another crew's need has that crew's name before its subject. */
export function labelledSpans(need: Need): Span[] {
  if (!need.elsewhere) return needSpans(need);
  const [glyph, subject, ...rest] = needSpans(need);
  const crew = toned(`${need.elsewhere.crew}:`, 'accent');
  return [glyph!, plain(' '), crew, { ...subject, text: need.subject }, ...rest];
}

/** To its crew, and there to its member, its card or its line in the list. */
export function goToNeed(view: View, { id, member, task, run, elsewhere }: Need): void {
  if (elsewhere) goElsewhere(view, elsewhere);
  else if (member) view.goTo(member);
  else if (task) openCard(view, task);
  else if (run) view.attempt(() => openRun(view, run));
  else openNeeds(view, id);
}

function keysFor(view: View, { id, kind, member, task, run, elsewhere, answers = {} }: Need): Item['keys'] {
  // It is answered only in its own crew.
  if (elsewhere)
    return [
      [
        'enter',
        `${elsewhere.isRemote ? 'how to reach' : 'switch to'} ${elsewhere.crew}`,
        () => goElsewhere(view, elsewhere),
      ],
    ];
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
  if (run) keys.push(['enter', 'open', () => openRun(view, run)]);
  if (kind === 'undelivered') keys.push(['r', 'resend', () => resend(view, id)]);
  if (answers.yes) keys.push(['y', answers.yes, answer(true)]);
  if (answers.no) keys.push([answers.yes ? 'n' : 'd', answers.no, answer(false)]);
  if (kind === 'stopped') {
    keys.push([
      'enter',
      'resume all',
      () => {
        closeByDecision(view);
        return resume(view);
      },
    ]);
  }
  return keys;
}

export async function resume(view: View, name?: string): Promise<string> {
  const { resumed, failed } = await view.during('Resuming', () => view.host.request('resume', { name }));
  if (name && resumed.length > 0) view.goTo(name);
  if (failed[0]) throw new Error(`${failed[0].name} was not resumed: ${failed[0].reason}`);
  return resumed.length > 0 ? `Resumed ${resumed.join(', ')}.` : 'Nobody is stopped.';
}
