// The steps that a worker, a reviewer or the person takes on a task between its start and its merge.

import { statusesOf } from '../project/config/config.ts';
import { CrewError } from '../protocol/errors.ts';
import type { TaskRecord } from '../protocol/tasks.ts';
import { oneLine, plainText } from '../protocol/text.ts';
import { requireStamp, staleness } from './gate/gate.ts';
import type { Task } from './task.ts';
import {
  advance,
  HANDED_OVER,
  NO_EVIDENCE,
  requireStage,
  roundLimit,
  stageOf,
  withRoundToSpare,
} from './transitions.ts';

type VerdictKind = NonNullable<TaskRecord['verdict']>['kind'];

export function openRound(task: Task, by: string): Task {
  requireStage(task, 'review');
  const { rounds } = task.record;
  if (rounds >= roundLimit(task))
    return advance(task, 'block', by, {
      isHandedOver: undefined,
      blocked: { by: 'rounds', reason: `its ${rounds} rounds of review are used up` },
    });
  return advance(task, 'review', by, {
    rounds: rounds + 1,
    reviewing: requireStamp(task),
    verdict: undefined,
    isHandedOver: undefined,
    gateFailures: 0,
  });
}

export function giveVerdict(task: Task, kind: VerdictKind, message: string, by: string): Task {
  requireStage(task, 'pass');
  const { reviewing: commit } = task.record;
  if (!commit) throw new CrewError(`Task ${task.id} has no open round. Run: crew review ${task.id}`, 'failed');
  const stale = staleness(task, commit);
  if (stale) {
    // The review was of code that is no longer there.
    advance(task, 'send back', by, {
      ...NO_EVIDENCE,
      feedback: `The review does not count, because ${stale} it began. Call done when you have really finished.`,
    });
    throw new CrewError(
      `This verdict does not count: ${stale} the round was opened. The task is back with its worker.`,
      'failed',
    );
  }
  return recordVerdict(task, kind, message, by);
}

/**
 * Does not check the worktree. If the worktree has changed, the card shows the verdict as stale, and the merge is
 * refused.
 */
export function recordVerdict(
  task: Task,
  kind: VerdictKind,
  message: string,
  by: string,
  feedback = `The reviewer asks for changes. Make them, then call done again.\n\n${message}`,
): Task {
  const { reviewing, rounds } = task.record;
  const verdict = { kind, commit: reviewing!, by, message };
  if (kind === 'pass') return advance(task, 'pass', by, { verdict, status: finishedStatus(task) });
  if (kind === 'changes' && rounds < roundLimit(task)) return advance(task, 'send back', by, { verdict, feedback });
  const blocked = { by: kind === 'changes' ? 'rounds' : 'reviewer', reason: message } as const;
  return advance(task, 'block', by, { verdict, feedback, blocked });
}

export function finishedStatus({ terms, config }: Task): string {
  const pending = `pending-${terms.env?.toLowerCase()}`;
  return statusesOf(config).includes(pending) ? pending : 'done';
}

/** The person's answer to a question, or their comment on finished work. */
export function reply(task: Task, message: string, isGranted: boolean, by: string): Task {
  const { question, granted = [], grants = [] } = task.record;
  if (isGranted && !question?.paths.length)
    throw new CrewError(`Task ${task.id} has asked for no files. Answer without --grant.`);
  if (!question) {
    if (!message) throw new CrewError('Say what the worker should change.');
    return sendBack(task, `The person sends your work back:\n\n${message}`, by);
  }
  const decision =
    question.paths.length > 0 ? `You ${isGranted ? 'may now' : 'may not'} change ${question.paths.join(', ')}. ` : '';
  if (!decision && !message) throw new CrewError(`Give the answer: crew reply ${task.id} TEXT`);
  return advance(task, 'answer', by, {
    question: undefined,
    ...(isGranted && {
      granted: [...granted, ...question.paths],
      grants: [...grants, { paths: question.paths, why: question.text, isByPerson: true }],
    }),
    feedback: `The person answers: ${decision}${message}`,
  });
}

/** Sends the work back for a reason other than a verdict. If its rounds of review are used up, the task gets one more. */
export function sendBack(task: Task, feedback: string, by: string): Task {
  return advance(task, 'send back', by, { ...NO_EVIDENCE, ...withRoundToSpare(task), feedback });
}

export function retry(task: Task, rounds: number | undefined, by: string): Task {
  if (task.record.blocked?.isBeforeStart)
    return advance(task, 'retry', by, { blocked: undefined, gate: undefined, status: 'approved' });
  // The worker has nothing to mend, so the gate runs again.
  if (task.record.blocked?.needs)
    return advance(task, 'retry', by, { blocked: undefined, ...(task.record.crewing && HANDED_OVER) });
  // The reviewer never answered, so the worker has nothing to mend.
  if (task.record.reviewing && !task.record.verdict && task.record.blocked?.by !== 'rounds')
    return advance(task, 'retry', by, { blocked: undefined, status: 'review' });
  const { extraRounds, rounds: used } = task.record;
  const feedback = task.record.feedback ?? 'The person lets you go on. Call done when you have finished.';
  const more = rounds ?? Math.max(0, used + 1 - roundLimit(task));
  if (!Number.isInteger(more)) throw new CrewError('--rounds takes a whole number.');
  return advance(task, 'retry', by, { blocked: undefined, gateFailures: 0, extraRounds: extraRounds + more, feedback });
}

export function drop(task: Task, by: string): Task {
  return advance(task, 'drop', by, {
    ...NO_EVIDENCE,
    crewing: undefined,
    question: undefined,
    feedback: undefined,
    blocked: undefined,
    isDropped: true,
    worker: undefined,
    passedOn: undefined,
    rounds: 0,
    extraRounds: 0,
    gateFailures: 0,
  });
}

export function prove(task: Task, env: string, by: string): Task {
  if (task.record.status !== `pending-${env.toLowerCase()}`)
    throw new CrewError(`Task ${task.id} is ${task.record.status}, not pending-${env}.`, 'failed');
  return advance(task, 'prove', by);
}

/** The worker says that it is done. Work that has changed since its review is opened again first. */
export function handOver(found: Task, message: string, by: string): Task {
  const { verdict } = found.record;
  const hasChanged = stageOf(found.record) === 'ready' && verdict && staleness(found, verdict.commit);
  const task = hasChanged ? sendBack(found, '', by) : found;
  return advance(task, 'hand over', by, { ...HANDED_OVER, message: plainText(message).trim() || task.record.message });
}

/** The worker's question, and any further files that it asks for. */
export function askPerson(task: Task, text: string, paths: string[], by: string, objection?: string): Task {
  return advance(task, 'ask', by, { question: { text: oneLine(text, 4000), paths, objection } });
}
