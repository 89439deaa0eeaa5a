// Shows the person a task's card before a decision, and checks that the task is still as they saw it.
import { attempt } from '../../../base/attempt.ts';
import { confirm } from '../../../base/prompt.ts';
import { cardLines, type ReviewCard } from '../../../protocol/card.ts';
import { CrewError } from '../../../protocol/errors.ts';
import type { Card } from '../../../protocol/tasks.ts';
import { isUnstarted } from '../../board/board.ts';
import { fingerprint, fullCardOf } from '../../board/card.ts';
import type { Task } from '../../task.ts';

export const seen = { type: 'string', value: 'ID', help: 'Only if the task is still as crew card showed it' } as const;

export function requireSeen(task: Task, seen: string | undefined): void {
  if (seen !== undefined && seen !== fingerprint(task))
    throw new CrewError(`Task ${task.id} has changed since you looked at it. Look again.`, 'failed');
}

/** The planned clients of a task that has not begun. After that, the task's members show their clients. */
export async function clientsOf(task: Task): Promise<Card['clients']> {
  if (!isUnstarted(task)) return undefined;
  // Loaded late, since it brings the settings and every adapter along.
  const { plannedClients } = await import('./clients.ts');
  return attempt(() => plannedClients(task));
}

/** A task's card, as a value and as text. */
export async function showCard(task: Task, tasks: Task[], isBrief?: boolean, change?: Partial<ReviewCard>) {
  const value = { ...(await fullCardOf(task, tasks, isBrief)), clients: await clientsOf(task), ...change };
  const rows = cardLines(value).map(({ text }) => `${text}\n`);
  return { value, out: rows.join('') };
}

/** Asks the question below the card of each task, which is shown without its diff. */
export async function confirmOnCard(
  tasks: Task | Task[],
  question: string,
  yes?: boolean,
  change?: Partial<ReviewCard>,
): Promise<void> {
  if (yes) return;
  const cards = await Promise.all([tasks].flat().map((task) => showCard(task, [], true, { diff: '', ...change })));
  await confirm(question, false, cards.map(({ out }) => `${out}\n`).join(''));
}
