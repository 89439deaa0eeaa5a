// The specs that one member wrote, on one card and with one decision.
import { type CardLine, cardLines } from '../../protocol/card.ts';
import type { TaskInfo } from '../../protocol/tasks.ts';
import { runCommand, runForText } from '../commands.ts';
import { bold } from '../surface.ts';
import type { View } from '../view.ts';
import { linesDialog, markNew } from './card-lines.ts';
import type { Choice } from './dialog.ts';
import { closeAndGuard, guardMemberDialog } from './notice.ts';

/** The key that opens them, if this task is one of several such drafts. */
export function togetherChoice(view: View, id: string): Choice[] {
  const drafts = draftsBeside(view.state.snapshot.tasks, id);
  return drafts.length > 1 ? [['t', `all ${drafts.length} together`, () => openTogether(view, drafts)]] : [];
}

function draftsBeside(tasks: TaskInfo[], id: string): TaskInfo[] {
  const drafts = tasks.filter(({ author, stage, waitsFor }) => author && stage === 'draft' && waitsFor === 'approval');
  const own = drafts.find((task) => task.id === id);
  return drafts.filter(({ author }) => author === own?.author);
}

function openTogether(view: View, drafts: TaskInfo[]): void {
  const opening = view.attempt(async () => view.open(markNew(await loadTogether(view, drafts))));
  view.host.holdInput(opening.then(() => guardMemberDialog(view)));
}

async function loadTogether(view: View, drafts: TaskInfo[]) {
  const load = async ({ id }: TaskInfo) => (await runCommand(view, 'card', { task: id, brief: true })).value;
  const cards = await Promise.all(drafts.map(load));
  const gap: CardLine = { text: '', kind: 'text' };
  const contents = cards.map(({ id, title }): CardLine => ({ text: `- ${id} ${title}`, kind: 'text' }));
  const lines = [...contents, ...cards.flatMap((card) => [gap, ...cardLines(card)])];
  // Only what is shown here is approved, and only as it is shown.
  const decision = {
    task: cards.map(({ id }) => id),
    seen: cards.map(({ seen }) => seen).join(),
    yes: true,
    run: true,
  };
  const approve = () => {
    closeAndGuard(view);
    return runForText(view, 'approve', decision, `Preparing ${cards.length} tasks`);
  };
  return linesDialog(view, {
    title: [bold(`${cards.length} specs by ${drafts[0]!.author}`)],
    lines,
    choices: () => [['a', `approve and run all ${cards.length}`, approve]],
  });
}
