// A task's card: its evidence, and the decisions that are open on it.
import { cardLines, type ReviewCard } from '../../protocol/card.ts';
import { describeTokens, sumOf } from '../../protocol/cost.ts';
import { messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { runCommand } from '../commands.ts';
import { openDiff } from '../diff/page.ts';
import { Pager } from '../pager.ts';
import { bold } from '../surface.ts';
import type { View } from '../view.ts';
import { choicesOn } from './card-choices.ts';
import { linesDialog, markNew } from './card-lines.ts';
import type { Choice, Dialog } from './dialog.ts';
import { guardMemberDialog, notice } from './notice.ts';

export function openCard(view: View, id: string): void {
  const opening = view.attempt(async () => view.open(await loadCard(view, id)));
  // If the card does not open, the held keys go to the focused member, and must not answer its dialog.
  view.host.holdInput(opening.then(() => guardMemberDialog(view)));
}

async function loadCard(view: View, id: string): Promise<Dialog> {
  return markNew(cardDialog(view, (await runCommand(view, 'card', { task: id, brief: true })).value));
}

/** Does some work and then opens the task's card. Keys typed meanwhile were meant for that card, and are dropped. */
async function openCardAfter(view: View, id: string, doing: string, work: () => Promise<string>): Promise<void> {
  const waiting = notice(view, [bold(`${doing} task ${id}`)], 'Its next card follows…', 'do not wait');
  view.open(waiting);
  try {
    const report = await work();
    const next = await loadCard(view, id);
    if (view.state.dialog === waiting) view.open(next);
    else view.say(report);
  } catch (error) {
    if (view.state.dialog !== waiting) throw error;
    view.open(notice(view, [bold(`Task ${id}`, 'bad')], oneLine(messageOf(error)), 'close'));
  }
}

function cardDialog(view: View, card: ReviewCard, pager = new Pager()): Dialog {
  const { id, waitsFor } = card;
  const lines = cardLines({ ...card, warning: view.state.snapshot.tasks.find((task) => task.id === id)?.warning });
  const hasDiff = card.changed.length + card.comments.length > 0;
  // Returns to this card and not to a newer one, so that a decision is still about what the person read.
  const back = (comments = card.comments) => view.open(cardDialog(view, { ...card, comments }, pager));
  const choices = (): Choice[] => [
    ...(hasDiff ? [['v', 'diff', () => view.attemptHoldingInput(() => openDiff(view, id, back))] as Choice] : []),
    ...choicesOn(view, card, {
      back,
      reopen: () => openCard(view, id),
      reopenAfter: (doing, work) => openCardAfter(view, id, doing, work),
    }),
  ];
  const aside = () => {
    const { costs, runs } = view.state.snapshot;
    const pipeline = runs.find(({ task }) => task === id)?.id;
    return describeTokens(sumOf(costs.filter((cost) => cost.task === id || cost.run === pipeline)));
  };
  return linesDialog(
    view,
    { title: [bold(waitsFor === 'merge' ? 'Merge card' : 'Task')], lines, choices, aside },
    pager,
  );
}
