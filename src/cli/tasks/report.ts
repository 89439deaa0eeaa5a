import { attempt } from '../../base/attempt.ts';
import { cardLines } from '../../protocol/card.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import type { Card } from '../../protocol/tasks.ts';
import { oneLine } from '../../protocol/text.ts';
import { describeTask, isUnstarted } from '../../tasks/board/board.ts';
import { cardOf, fingerprint } from '../../tasks/board/card.ts';
import { withTestlessMark } from '../../tasks/board/testless-mark.ts';
import type { Task } from '../../tasks/task.ts';

export function reportStatus(task: Task, remark = ''): Outcome {
  const info = describeTask(task, []);
  const round = info.status === 'review' ? `, round ${info.rounds}` : '';
  return {
    value: info,
    out: `${oneLine(`Task ${info.id}: ${info.status}${info.merged ? ', merged' : round}${info.note ? ` (${info.note})` : ''}. ${remark}`, 2000)}\n`,
  };
}

export function reportAll(reports: Outcome[], empty: string): Outcome {
  return {
    value: reports.map(({ value }) => value),
    out: reports.map(({ out }) => out).join(''),
    note: reports.length > 0 ? '' : empty,
    exitCode: Math.max(0, ...reports.map(({ exitCode = 0 }) => exitCode)),
  };
}

export function requireSeen(task: Task, seen: string | undefined): void {
  if (seen !== undefined && seen !== fingerprint(task))
    throw new CrewError(`Task ${task.id} has changed since you looked at it. Look again.`, 'failed');
}

/** Named until the task has begun. From then on, its members show them. */
export async function clientsOf(task: Task): Promise<Card['clients']> {
  if (!isUnstarted(task)) return undefined;
  // Loaded late, since it brings the settings and every adapter along.
  const { plannedClients } = await import('./clients.ts');
  return attempt(() => plannedClients(task));
}

export async function summaryOf(task: Task): Promise<string> {
  const card = await withTestlessMark(task.project.root, cardOf(task, [], true));
  return `${cardLines({ ...card, clients: await clientsOf(task), diff: '' })
    .map(({ text }) => text)
    .join('\n')}\n\n`;
}
