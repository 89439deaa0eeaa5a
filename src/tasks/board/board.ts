// What the board says about each task, and in which order.
import { BY_PERSON, isFinished, isUnderWay, type TaskInfo, waitsForSandbox } from '../../protocol/tasks.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { needsApprovalAgain } from '../changed-terms.ts';
import { planHold } from '../plans/parts.ts';
import { isNamed, reasonToWait, tasksBefore } from '../schedule.ts';
import { type Task, workerOf } from '../task.ts';
import { roundLimit, stageOf } from '../transitions.ts';
import { isBlind } from '../trust.ts';

const RANKS = new Map(Object.entries({ building: 1, review: 1, approved: 2, done: 3 }));

export function describeTask(task: Task, tasks: Task[]): TaskInfo {
  const { id, path, terms, record } = task;
  const [waitsFor, note = ''] = whatItWaitsFor(task, tasks);
  return {
    id,
    title: terms.title,
    status: record.status,
    stage: stageOf(record),
    branch: terms.branch,
    rounds: record.rounds,
    roundLimit: roundLimit(task),
    merged: Boolean(record.merged),
    env: terms.env,
    path,
    worker: workerOf(task),
    author: task.author,
    url: record.pull?.url,
    note: oneLine(note),
    waitsFor,
    wayOn: record.status === 'approved' && !waitsFor ? wayToStart(task, tasks) : undefined,
  };
}

export const isUnstarted = ({ record }: Task): boolean => record.status === 'draft' || record.status === 'approved';

function whatItWaitsFor(task: Task, tasks: Task[]): [TaskInfo['waitsFor'], note?: string] {
  const { status, merged, question, blocked, deploy, verdict, isDropped, isHandedOver, crewing } = task.record;
  if (merged && deploy?.state === 'queued') return ['deploy', `its deploy is queued: ${deploy.note}`];
  if (merged && status !== 'done') return ['proof', `to be proven on ${status.slice('pending-'.length)}`];
  const leftover = `work that was never pushed is kept on ${task.terms.branch}, and in its worktree`;
  if (merged) return [null, task.record.pull?.hasLeftover ? leftover : ''];
  if (isDropped) return [null, 'dropped'];
  const unsettled = isUnstarted(task) && planHold(task);
  if (unsettled) return ['plan', unsettled];
  if (status === 'draft') return ['approval'];
  if (status === 'approved' && !task.record.approved) return ['approval', 'only its file says that it is approved'];
  if (needsApprovalAgain(task)) return ['approval', 'its spec or commands changed after approval'];
  if (status === 'blocked') return [waitsForSandbox(blocked) ? 'approval' : 'unblocking', blocked?.reason];
  if (status === 'approved') return nextForStart(task, tasks);
  if (question) return ['answer', question.text];
  if (isFinished(status)) return verdict?.kind === 'pass' ? nextForMerge(task) : [status === 'done' ? null : 'proof'];
  if (status === 'review' && crewing?.reviewClient === BY_PERSON)
    return ['verdict', 'the gate passed; the review is yours'];
  if (!crewing && status === 'building' && task.record.pull?.alert)
    return ['sync', `${task.record.pull.alert}; mend that, then run crew done`];
  if (!crewing && task.record.revision > 0 && isUnderWay(status))
    return [null, `no agent; next is crew ${status === 'review' ? 'verdict' : 'done or crew run'}`];
  return [null, isHandedOver ? 'at the gate' : ''];
}

/** `tasks` is empty if the others were not read. */
function nextForStart(task: Task, tasks: Task[]): [TaskInfo['waitsFor'], note: string] {
  for (const name of tasks.length > 0 ? task.terms.after : []) {
    const earlier = tasks.find((other) => isNamed(other, name));
    if (!earlier) return ['approval', `it comes after task ${name}, which is gone or cannot be read`];
    if (earlier.record.isDropped) return ['approval', `it comes after task ${earlier.id}, which was dropped`];
  }
  return [null, task.record.crewing ? (reasonToWait(task, tasks) ?? 'queued') : ''];
}

/** What the person must do for an approved task to start, unless the runner will get to it. */
function wayToStart(task: Task, tasks: Task[]): string | undefined {
  if (!task.record.crewing) return `nothing starts it until: crew run ${task.id}`;
  const id = tasksBefore(task, tasks).find(({ record }) => !record.crewing && isUnderWay(record.status))?.id;
  return id && `it waits for task ${id}, which has no agent; finish that, or: crew run ${id}`;
}

function nextForMerge({ project, terms, record: { pull, stamp, grants } }: Task): [TaskInfo['waitsFor'], note: string] {
  const hasWarning = stamp?.gateChanges || stamp?.leftOut || grants?.some(({ notable }) => notable?.length);
  const but = hasWarning || isBlind(project, terms.verify) ? ', but its card has a warning' : '';
  if (!terms.remote) return ['merge', `ready to merge${but}`];
  if (!pull) return ['merge', `ready for its pull request${but}`];
  if (pull.isClosed) return ['merge', 'its pull request was closed without a merge; crew merge opens a new one'];
  if (pull.commit !== stamp?.commit) return ['merge', `ready to push to its pull request${but}`];
  if (pull.problem) return ['sync', `its pull request cannot be followed: ${pull.problem}`];
  if (pull.alert) return ['sync', `${pull.alert}; see ${pull.url}`];
  if (!pull.withheld) return [null, `waits in ${pull.url}`];
  return [null, `waits in ${pull.url}; ${plural(pull.withheld, 'comment')} from outside the repository not passed on`];
}

/** Tasks that wait for the person come first, then tasks in flight. */
export function inBoardOrder(infos: TaskInfo[]): TaskInfo[] {
  const rank = ({ status, waitsFor }: TaskInfo) => (waitsFor ? 0 : (RANKS.get(status) ?? 4));
  return infos.toSorted((a, b) => rank(a) - rank(b));
}
