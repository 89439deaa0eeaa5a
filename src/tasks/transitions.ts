// The stages of a task, and the only code that moves a task from one to the next.
import { appendFileSync, lstatSync, readFileSync } from 'node:fs';
import { replaceFile } from '../base/files.ts';
import { isInWorkingTree, resolveLinks, writablePath } from '../base/inside.ts';
import { CrewError } from '../protocol/errors.ts';
import { isFinished, type Stage, type TaskRecord } from '../protocol/tasks.ts';
import { appendRecord } from './ledger.ts';
import type { Task } from './task.ts';
import { withFields } from './task-file.ts';
import { touchesAfter, touchesOf } from './touches.ts';

const BUILDING: Stage[] = ['building', 'asking', 'gating'];
const WORKABLE: Stage[] = ['approved', ...BUILDING, 'review', 'ready'];
const LIVE: Stage[] = [...WORKABLE, 'blocked'];
const UNMERGED: Stage[] = ['draft', 'dropped', ...LIVE];

interface Transition {
  from: Stage[];
  /** The status that follows. Without one, the status stays, or the caller sets it. */
  to?: string;
  /** Completes the refusal "Task 007 is blocked, so it cannot …". */
  action: string;
}

/** Every change that a task can undergo. The keys are stored in the ledger as events. */
const TRANSITIONS = {
  approve: { from: UNMERGED, action: 'be approved' },
  queue: { from: ['approved', ...BUILDING, 'review'], action: 'be started' },
  reassign: { from: ['approved', ...BUILDING, 'review', 'blocked'], action: 'be given to another client' },
  dispatch: { from: ['approved', ...BUILDING], to: 'building', action: 'be started' },
  'hand over': { from: ['approved', ...BUILDING], to: 'building', action: 'be handed over' },
  ask: { from: BUILDING, action: 'take a question' },
  grant: { from: BUILDING, action: 'be given more files' },
  answer: { from: BUILDING, action: 'take an answer' },
  'pass on': { from: BUILDING, action: 'take feedback' },
  'begin gate': { from: LIVE, action: 'go through the gate' },
  gate: { from: LIVE, action: 'go through the gate' },
  review: { from: WORKABLE, to: 'review', action: 'be reviewed' },
  pass: { from: ['review'], action: 'take a verdict' },
  'send back': { from: [...BUILDING, 'review', 'ready'], to: 'building', action: 'be sent back' },
  block: { from: WORKABLE, to: 'blocked', action: 'be blocked' },
  retry: { from: ['blocked'], to: 'building', action: 'be retried' },
  drop: { from: UNMERGED, to: 'draft', action: 'be dropped' },
  prove: { from: ['ready', 'merged'], to: 'done', action: 'be proven' },
  land: { from: ['ready', 'merging', 'merged', 'reverting'], action: 'be merged or reverted' },
  close: { from: ['ready', 'merging'], action: 'be merged' },
  push: { from: ['ready'], action: 'be pushed' },
  sync: { from: LIVE, action: 'follow its pull request' },
  'merge on the server': { from: UNMERGED, action: 'be merged' },
  deploy: { from: ['merged'], action: 'be deployed' },
  undo: { from: ['merged', 'reverting'], to: 'building', action: 'be reverted' },
} satisfies Record<string, Transition>;

type TaskEvent = keyof typeof TRANSITIONS;
const LOGGED: TaskEvent[] = ['dispatch', 'gate', 'review', 'close', 'merge on the server', 'block'];

/** What a refusal calls a stage, and how the refusal ends, before the task's id. Both the person and agents read these. */
const REFUSALS: Partial<Record<Stage, { name: string; advice?: string }>> = {
  draft: { name: 'a draft', advice: 'It needs approval first: crew approve' },
  dropped: { name: 'dropped', advice: 'It needs approval again: crew approve' },
  review: { name: 'in review' },
  blocked: { name: 'blocked', advice: 'It needs a retry first: crew retry' },
  merged: { name: 'merged', advice: 'To reopen it: crew undo' },
};

export function stageOf({ status, merged, intent, isDropped, isHandedOver, question }: TaskRecord): Stage {
  if (intent) return intent.kind === 'merge' ? 'merging' : 'reverting';
  if (merged) return 'merged';
  if (isFinished(status)) return 'ready';
  if (status === 'building') return isHandedOver ? 'gating' : question ? 'asking' : status;
  return status === 'draft' && isDropped ? 'dropped' : (status as Stage);
}

export function canUndergo({ record }: Task, event: TaskEvent): boolean {
  const { from }: Transition = TRANSITIONS[event];
  return from.includes(stageOf(record));
}

export function requireStage(task: Task, event: TaskEvent): void {
  if (canUndergo(task, event)) return;
  const { id, record } = task;
  const stage = stageOf(record);
  const { action } = TRANSITIONS[event];
  // The base may have moved already, so any other change could make the ledger disagree with git.
  if (record.intent)
    throw new CrewError(
      `Task ${id} is in the middle of ${stage}. If that was interrupted, run: crew ${stage === 'merging' ? 'merge' : 'undo'} ${id}`,
      'failed',
    );
  const { name = record.status, advice } = REFUSALS[stage] ?? {};
  const ending = advice ? `${advice} ${id}` : 'See crew board.';
  throw new CrewError(`Task ${id} is ${name}, so it cannot ${action}. ${ending}`, 'failed');
}

/** The one way to change a task. It fails if anyone else has changed it since it was read. */
export function advance(task: Task, event: TaskEvent, by: string, change: Partial<TaskRecord> = {}): Task {
  requireStage(task, event);
  const { to: status = task.record.status }: Transition = TRANSITIONS[event];
  const at = new Date().toISOString();
  const changed = { ...task.record, status, ...change, revision: task.record.revision + 1, event, by, at };
  const record = { ...changed, touches: touchesAfter(task.project, task.record, changed) };
  appendRecord(task.project, record);
  const next = { ...task, record, terms: record.approved ?? task.terms };
  try {
    // The `gate` event follows, and writes the file once for both.
    if (event !== 'begin gate') copyStateToFile(next);
    if (LOGGED.includes(event)) logEvent(next, event);
  } catch {
    // The ledger has the change. A task file that is gone or read-only only misses its copy.
  }
  return next;
}

export function logEvent({ project, config, id, record, terms, session }: Task, event: string): object | undefined {
  if (!config.log) return undefined;
  const { slug, status, rounds, stamp } = record;
  const entry = {
    at: new Date().toISOString(),
    event,
    id,
    slug,
    status,
    env: terms.env,
    model: terms.model,
    rounds,
    session,
    touches: touchesOf(project, record).length,
    declared: terms.files.length,
    commits: stamp ? String(stamp.commits) : null,
  };
  appendFileSync(writablePath(project.root, config.log), `${JSON.stringify(entry)}\n`);
  return entry;
}

/** Changes a task file that is no link, nor outside the project. `change` gets and gives Latin-1, which carries any bytes through unchanged. */
export function editTaskFile({ path, project }: Task, change: (text: string) => string): void {
  const stats = lstatSync(path);
  if (!stats.isFile() || !isInWorkingTree(resolveLinks(path), project.root)) return;
  const before = readFileSync(path, 'latin1');
  const bom = before.startsWith('\xef\xbb\xbf') ? before.slice(0, 3) : '';
  const after = bom + change(before.slice(bom.length));
  if (after !== before) replaceFile(path, after, { encoding: 'latin1', mode: stats.mode, flag: 'wx' });
}

function copyStateToFile(task: Task): void {
  const { status, rounds, stamp, merged, blocked } = task.record;
  const fields = {
    status,
    rounds: rounds > 0 ? String(rounds) : undefined,
    gate: stamp && 'pass',
    gateSha: stamp?.commit,
    gateAt: stamp?.at,
    merged: merged && 'true',
    'blocked-by': blocked?.by,
  };
  editTaskFile(task, (text) => withFields(text, fields));
}

/** Clears the results of the gate and the review, which no longer count once the work goes on. */
export const NO_EVIDENCE = { stamp: undefined, verdict: undefined, reviewing: undefined, isHandedOver: undefined };
export const HANDED_OVER = { isHandedOver: true, question: undefined, feedback: undefined, passedOn: undefined };

export const roundLimit = ({ config, record }: Task): number => config.reviewRounds + record.extraRounds;

export function withRoundToSpare(task: Task): Pick<TaskRecord, 'extraRounds'> {
  const { rounds, extraRounds } = task.record;
  return { extraRounds: extraRounds + Number(rounds >= roundLimit(task)) };
}
