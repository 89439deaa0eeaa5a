import { CrewError } from '../../protocol/errors.ts';
import type { TaskRecord } from '../../protocol/tasks.ts';
import { summarize } from '../../protocol/text.ts';
import { commitFaults } from '../commits/message.ts';
import { statusesOf } from '../config/config.ts';
import { checkoutsOf, git, tryGit } from '../git.ts';
import { inTurn } from '../lock.ts';
import { planHold } from '../plans/parts.ts';
import { gate, type Progress, requireStamp, runCommands, staleness } from './gate.ts';
import { conflictMarkers } from './merging.ts';
import { isInScope, shareFiles, stateOf, worktreeOf } from './scope.ts';
import { findTask, listTasks, needsApprovalAgain, type Task } from './task.ts';
import { advance, requireStage, stageOf } from './transitions.ts';
import { removeWorktree } from './unsaved.ts';
import { committer, cutWorktree, freePort, markedTask, NO_HOOKS, withWorktrees, worktreePath } from './worktree.ts';

/** What no longer counts once the work has to go on. */
export const NO_EVIDENCE = { stamp: undefined, verdict: undefined, reviewing: undefined, isHandedOver: undefined };

export function requireCurrentApproval(task: Task): void {
  if (needsApprovalAgain(task))
    throw new CrewError(
      `The spec or the commands of task ${task.id} changed after it was approved. Run: crew approve ${task.id}`,
      'failed',
    );
}

export const isNamed = ({ id, record }: Task, name: string): boolean => name === id || name === record.slug;

/** It has been started, and has yet to land. */
export const isLive = ({ record }: Task): boolean =>
  record.revision > 0 && ['building', 'review', 'blocked', 'finished'].includes(stageOf(record));

/** Why an approved task cannot start beside these others. */
export function holdOf(task: Task, tasks: Task[]): string | undefined {
  if (task.record.status !== 'approved') return undefined;
  const question = planHold(task);
  if (question) return question;
  // A task that was finished before it had a ledger is taken to have landed.
  const hasLanded = ({ record }: Task) => record.merged || (record.revision === 0 && record.status === 'done');
  const awaited = task.terms.after.find((name) => !tasks.some((other) => isNamed(other, name) && hasLanded(other)));
  if (awaited) return `waits for task ${awaited} to be merged`;
  const rival = tasks.find((other) => other.id !== task.id && isLive(other) && shareFiles(task, other));
  return rival && `waits for task ${rival.id}, which has some of its files`;
}

/** Those of `wanted` that can start now, in order, each counting as started for the ones after it. */
export function startable(wanted: Task[], tasks: Task[], limit = wanted[0]?.config.parallelTasks ?? 0): Task[] {
  let running = tasks.filter(({ record }) => record.crewing && ['building', 'review'].includes(record.status)).length;
  const started: Task[] = [];
  for (const task of wanted) {
    const isFresh = task.record.status === 'approved';
    if (isFresh && (running >= limit || holdOf(task, tasks) || started.some((other) => shareFiles(task, other))))
      continue;
    started.push(task);
    running += Number(isFresh);
  }
  return started;
}

/** Cuts the worktree and makes it able to run. */
export function dispatch(found: Task, by: string, progress?: Progress, change?: Partial<TaskRecord>): Promise<Task> {
  return inTurn(found.project.stateDir, `dispatch-${found.id}`, () => {
    const latest = findTask(found, found.id);
    // The runner and the person may both have started it.
    const isDone = found.record.status === 'approved' && latest.record.port !== undefined && isLive(latest);
    return isDone
      ? latest.record.crewing || !change?.crewing
        ? latest
        : advance(latest, 'queue', by, change)
      : prepare(latest, by, progress, change);
  });
}

async function prepare(found: Task, by: string, progress?: Progress, change?: Partial<TaskRecord>): Promise<Task> {
  requireStage(found, 'dispatch');
  requireCurrentApproval(found);
  const { id, terms } = found;
  const dir = await cutWorktree(found, worktreePath(found, id), terms.branch, terms, id);
  const port = found.record.port ?? (await freePort(listTasks(found).tasks.map(({ record }) => record.port)));
  const { ok, output } = await runCommands(
    { ...found, record: { ...found.record, port } },
    terms.prepare,
    dir,
    progress,
  );
  if (!ok)
    throw new CrewError(
      `The worktree of task ${id} could not be prepared. ${output.split('\n').slice(-12).join('\n')}`,
      'failed',
    );
  return advance(findTask(found, id), 'dispatch', by, { ...change, port });
}

/** Commits what the worker left, gates it, and opens the review or hands the failure back. */
export async function settle(found: Task, by: string, progress?: Progress): Promise<Task> {
  const refusal = commitWork(found);
  const { task, result } = refusal
    ? { task: found, result: { ok: false, output: refusal } }
    : await gate(found, by, progress);
  if (result.ok) return openRound(task, by);
  const gateFailures = task.record.gateFailures + 1;
  const change = {
    ...NO_EVIDENCE,
    gateFailures,
    gate: result,
    feedback: `The gate failed. Mend this, then call done again.\n\n${result.output}`,
  };
  if (gateFailures < task.config.gateFailures) return advance(task, 'send back', by, change);
  return advance(task, 'block', by, {
    ...change,
    blocked: { by: 'gate', reason: `the gate failed ${gateFailures} times: ${result.output.split('\n').at(-1)}` },
  });
}

export const roundLimit = ({ config, record }: Task): number => config.reviewRounds + record.extraRounds;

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

export function giveVerdict(
  task: Task,
  kind: NonNullable<TaskRecord['verdict']>['kind'],
  message: string,
  by: string,
): Task {
  requireStage(task, 'pass');
  const { reviewing: commit } = task.record;
  if (!commit) throw new CrewError(`Task ${task.id} has no open round. Run: crew review ${task.id}`, 'failed');
  const stale = staleness(task, commit);
  if (stale) {
    // The round was spent on code that is no longer there.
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

/** Without a look at the worktree. If that has changed, the card and the close will not take the verdict. */
export function recordVerdict(
  task: Task,
  kind: NonNullable<TaskRecord['verdict']>['kind'],
  message: string,
  by: string,
  feedback = `The reviewer asks for changes. Make them, then call done again.\n\n${message}`,
): Task {
  const { reviewing, rounds } = task.record;
  const verdict = { kind, commit: reviewing!, by, message };
  if (kind === 'pass') return advance(task, 'pass', by, { verdict, status: finishedStatus(task) });
  if (kind === 'changes' && rounds < roundLimit(task)) return advance(task, 'send back', by, { verdict, feedback });
  return advance(task, 'block', by, {
    verdict,
    feedback,
    blocked: { by: kind === 'changes' ? 'rounds' : 'reviewer', reason: message },
  });
}

export function finishedStatus({ terms, config }: Task): string {
  const pending = `pending-${terms.env?.toLowerCase()}`;
  return statusesOf(config).includes(pending) ? pending : 'done';
}

/** The person's answer to a question, or their comment on finished work. */
export function reply(task: Task, message: string, isGranted: boolean, by: string): Task {
  const { question, granted = [] } = task.record;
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
    granted: isGranted ? [...granted, ...question.paths] : granted,
    feedback: `The person answers: ${decision}${message}`,
  });
}

/** For a reason that is not the reviewer's, so it gets a round to be reviewed in. */
export function sendBack(task: Task, feedback: string, by: string): Task {
  return advance(task, 'send back', by, { ...NO_EVIDENCE, ...withRoundToSpare(task), feedback });
}

export function withRoundToSpare(task: Task): Pick<TaskRecord, 'extraRounds'> {
  const { rounds, extraRounds } = task.record;
  return { extraRounds: extraRounds + Number(rounds >= roundLimit(task)) };
}

export function retry(task: Task, rounds: number | undefined, by: string): Task {
  // Its reviewer never answered, so there is nothing for the worker to mend.
  if (task.record.reviewing && !task.record.verdict && task.record.blocked?.by !== 'rounds')
    return advance(task, 'retry', by, { blocked: undefined, status: 'review' });
  const {
    extraRounds,
    rounds: used,
    feedback = 'The person lets you go on. Call done when you have finished.',
  } = task.record;
  const more = rounds ?? Math.max(0, used + 1 - roundLimit(task));
  if (!Number.isInteger(more)) throw new CrewError('--rounds takes a whole number.');
  return advance(task, 'retry', by, { blocked: undefined, gateFailures: 0, extraRounds: extraRounds + more, feedback });
}

export function drop(task: Task, by: string): Task {
  const cleared = { ...NO_EVIDENCE, crewing: undefined, question: undefined, feedback: undefined, blocked: undefined };
  return advance(task, 'drop', by, {
    ...cleared,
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

/** Returns a sentence about anything that had to be kept. */
export async function cleanUp({ project, id, terms }: Task): Promise<string> {
  const { saved, ignored, kept } = await withWorktrees(project, () => {
    const checkout = checkoutsOf(project).find((each) => each.dir !== project.root && markedTask(each) === id);
    return checkout ? removeWorktree(project, checkout, id, terms.branch) : {};
  });
  return [
    saved && `Uncommitted work is saved as ${saved}.`,
    ignored && `Its ignored files are in ${ignored}.`,
    kept && `${kept} could not be removed safely, and is left as it is.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A sandbox keeps a worker from committing. Returns why its work cannot be committed. */
function commitWork(task: Task): string | undefined {
  const dir = worktreeOf(task);
  const { dirty } = stateOf(task, dir);
  const isMerging = tryGit(dir, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']).ok;
  // During a merge, the base's own changes are staged too. The gate judges the result.
  const strays = isMerging ? [] : dirty.filter((path) => !isInScope(task, path));
  if (strays.length > 0)
    return `Outside the task's files: ${summarize(strays)}. Undo those changes, or ask for the files with request-scope.`;
  const unresolved = isMerging ? conflictMarkers(task, dir) : [];
  if (unresolved.length > 0) return `Conflict markers are left:\n${unresolved.join('\n')}`;
  if (dirty.length === 0 && !isMerging) return undefined;
  git(dir, ['add', '--all']);
  if (!isMerging) git(dir, ['reset', '--quiet', '--', ...task.terms.bookkeeping]);
  // The gate is the check. A hook written for people could refuse this message, or wait for a terminal.
  git(dir, [...NO_HOOKS, 'commit', '--quiet', '--allow-empty', '--message', subjectOf(task)], { env: committer(dir) });
  return undefined;
}

/** The title, in the form of the commit convention where there is one. */
export function subjectOf({ terms: { title }, config, project }: Task): string {
  if (commitFaults(title, config, project.root).length === 0) return title;
  const { types, subjectMax } = config.commit;
  const type = [/^\w*/.exec(title)![0].toLowerCase(), 'feat'].find((word) => types.includes(word)) ?? types[0];
  const summary = title.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());
  return `${type}: ${summary}`.slice(0, subjectMax).replace(/[.\s]+$/, '');
}
