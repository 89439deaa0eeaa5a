// The Needs you list, and the way to each need.
import type { Need } from '../../protocol/snapshot.ts';
import { formatAge } from '../../protocol/text.ts';
import { needSpans } from '../look.ts';
import { dim, plain, type Row, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { togetherChoice } from './approve-together.ts';
import { openCard } from './card.ts';
import { goToOtherCrew } from './crews.ts';
import type { Choice } from './dialog.ts';
import { type Item, openList } from './list.ts';
import { resend } from './mail.ts';
import { closeAndGuard } from './notice.ts';
import { openPipeline } from './pipeline.ts';

export function openNeeds(view: View, selected?: string): void {
  openList(view, {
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
    selected,
  });
}

function noteOn(view: View, { id, kind, text, details, elsewhere }: Need): Pick<Item, 'note' | 'agreesBy'> {
  const brief = [text, details].filter(Boolean).join(kind === 'task' ? ' · ' : ' ');
  if (elsewhere) return { note: brief };
  return { note: () => view.host.fullTextOfNeed(id) ?? brief, agreesBy: kind === 'request' ? 'y' : undefined };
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

/** Goes to a need's crew, and there to its member, its card, its pipeline or its line in the list. */
export function goToNeed(view: View, { id, member, task, run, elsewhere }: Need): void {
  if (elsewhere) goToOtherCrew(view, elsewhere);
  else if (member) view.goTo(member);
  else if (task) openCard(view, task);
  else if (run) view.attempt(() => openPipeline(view, run));
  else openNeeds(view, id);
}

function keysFor(view: View, { id, kind, member, task, run, elsewhere, answers = {} }: Need): Choice[] {
  // Another crew's need can be answered only in that crew.
  if (elsewhere) {
    const does = `${elsewhere.isRemote ? 'how to reach' : 'switch to'} ${elsewhere.crew}`;
    return [['enter', does, () => goToOtherCrew(view, elsewhere)]];
  }
  const answer = (approve: boolean) => () => view.host.request('answer', { id, approve });
  const resumeAll = () => {
    closeAndGuard(view);
    return resume(view);
  };
  const keys: Choice[] = [];
  if (member) keys.push(['enter', `go to ${member}`, () => view.showMember(member)]);
  if (task) keys.push(['enter', 'open', () => openCard(view, task)], ...togetherChoice(view, task));
  if (run) keys.push(['enter', 'open', () => openPipeline(view, run)]);
  if (kind === 'undelivered') keys.push(['r', 'resend', () => resend(view, id)]);
  if (answers.yes) keys.push(['y', answers.yes, answer(true)]);
  if (answers.no) keys.push([answers.yes ? 'n' : 'd', answers.no, answer(false)]);
  if (kind === 'stopped') keys.push(['enter', 'resume all', resumeAll]);
  return keys;
}

export async function resume(view: View, name?: string): Promise<string> {
  const { resumed, failed } = await view.during('Resuming', () => view.host.request('resume', { name }));
  if (name && resumed.length > 0) view.goTo(name);
  if (failed[0]) throw new Error(`${failed[0].name} was not resumed: ${failed[0].reason}`);
  return resumed.length > 0 ? `Resumed ${resumed.join(', ')}.` : 'Nobody is stopped.';
}
