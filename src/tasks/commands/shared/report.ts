// What task commands print about a task.

import { attempt } from '../../../base/attempt.ts';
import type { ReviewCard } from '../../../protocol/card.ts';
import { cardLines } from '../../../protocol/card.ts';
import type { Outcome } from '../../../protocol/command.ts';
import { CrewError } from '../../../protocol/errors.ts';
import type { Card, TaskInfo } from '../../../protocol/tasks.ts';
import { oneLine } from '../../../protocol/text.ts';
import { describeTask, isUnstarted } from '../../board/board.ts';
import { fingerprint, fullCardOf } from '../../board/card.ts';
import type { Task } from '../../task.ts';

export function reportStatus(task: Task, remark = ''): Outcome<TaskInfo> {
  const info = describeTask(task, []);
  const round = info.status === 'review' ? `, round ${info.rounds}` : '';
  const state = `${info.status}${info.merged ? ', merged' : round}${info.note ? ` (${info.note})` : ''}`;
  return { value: info, out: `${oneLine(`Task ${info.id}: ${state}. ${remark}`, 2000)}\n` };
}

export function reportAll(reports: Outcome<TaskInfo>[], empty: string): Outcome<TaskInfo[]> {
  return {
    value: reports.map(({ value }) => value!),
    out: reports.map(({ out }) => out).join(''),
    note: reports.length > 0 ? '' : empty,
    exitCode: Math.max(0, ...reports.map(({ exitCode = 0 }) => exitCode)),
  };
}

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

export function cardText(card: ReviewCard): string {
  return cardLines(card)
    .map(({ text }) => `${text}\n`)
    .join('');
}

/** The card without its diff, to show before a question. */
export async function summaryOf(task: Task): Promise<string> {
  return `${cardText({ ...(await fullCardOf(task, [], true)), clients: await clientsOf(task), diff: '' })}\n`;
}
