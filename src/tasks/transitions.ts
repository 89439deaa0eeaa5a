import { appendFileSync, lstatSync, readFileSync } from 'node:fs';
import { replaceFile } from '../base/files.ts';
import { isAmongFiles, resolveLinks, writablePath } from '../base/inside.ts';
import { CrewError } from '../protocol/errors.ts';
import { isFinished, type Stage, type TaskRecord } from '../protocol/tasks.ts';
import { appendRecord } from './ledger.ts';
import type { Task } from './task.ts';
import { withFields } from './task-file.ts';

const BUILDING: Stage[] = ['building', 'asking', 'gating'];
const WORKABLE: Stage[] = ['approved', ...BUILDING, 'review', 'ready'];
const LIVE: Stage[] = [...WORKABLE, 'blocked'];
const UNMERGED: Stage[] = ['draft', 'dropped', ...LIVE];

/** Every change that a task can undergo, with the stages that it may come from and the status that it leads to. */
const TRANSITIONS = {
  approve: { from: UNMERGED },
  queue: { from: ['approved', ...BUILDING, 'review'] },
  reassign: { from: ['approved', ...BUILDING, 'review', 'blocked'] },
  dispatch: { from: ['approved', ...BUILDING], to: 'building' },
  'hand over': { from: ['approved', ...BUILDING], to: 'building' },
  ask: { from: BUILDING },
  answer: { from: BUILDING },
  'pass on': { from: BUILDING },
  'begin gate': { from: LIVE },
  gate: { from: LIVE },
  review: { from: WORKABLE, to: 'review' },
  pass: { from: ['review'] },
  'send back': { from: [...BUILDING, 'review', 'ready'], to: 'building' },
  block: { from: WORKABLE, to: 'blocked' },
  retry: { from: ['blocked'], to: 'building' },
  drop: { from: UNMERGED, to: 'draft' },
  prove: { from: ['ready', 'merged'], to: 'done' },
  land: { from: ['ready', 'merging', 'merged', 'reverting'] },
  close: { from: ['ready', 'merging'] },
  push: { from: ['ready'] },
  sync: { from: LIVE },
  'merge on the server': { from: UNMERGED },
  deploy: { from: ['merged'] },
  undo: { from: ['merged', 'reverting'], to: 'building' },
} satisfies Record<string, { from: Stage[]; to?: string }>;

export type TaskEvent = keyof typeof TRANSITIONS;
const LOGGED: TaskEvent[] = ['dispatch', 'gate', 'review', 'close', 'merge on the server', 'block'];

const WAYS_ON: Partial<Record<Stage, string>> = {
  draft: 'The person approves it with crew approve.',
  dropped: 'The person approves it again with crew approve.',
  blocked: 'The person lets it go on with crew retry.',
  merged: 'crew undo reopens it.',
};

export function stageOf({ status, merged, intent, isDropped, isHandedOver, question }: TaskRecord): Stage {
  if (intent) return intent.kind === 'merge' ? 'merging' : 'reverting';
  if (merged) return 'merged';
  if (isFinished(status)) return 'ready';
  if (status === 'building') return isHandedOver ? 'gating' : question ? 'asking' : status;
  return status === 'draft' && isDropped ? 'dropped' : (status as Stage);
}

export function requireStage({ id, record }: Task, event: TaskEvent): void {
  const stage = stageOf(record);
  if ((TRANSITIONS[event].from as Stage[]).includes(stage)) return;
  // The base may have moved already, so anything else could leave the ledger at odds with it.
  if (record.intent)
    throw new CrewError(
      `Task ${id} is in the middle of landing. If that was interrupted, run: crew ${stage === 'merging' ? 'merge' : 'undo'} ${id}`,
      'failed',
    );
  const status = record.merged ? 'merged' : record.status === 'review' ? 'in review' : record.status;
  throw new CrewError(
    `Task ${id} is ${status}, which does not allow "${event}". ${WAYS_ON[stage] ?? 'See crew board.'}`,
    'failed',
  );
}

/** The one way to change a task. It fails if anyone else has changed it since it was read. */
export function advance(task: Task, event: TaskEvent, by: string, change: Partial<TaskRecord> = {}): Task {
  requireStage(task, event);
  const transition: { from: Stage[]; to?: string } = TRANSITIONS[event];
  const status = transition.to ?? task.record.status;
  const record = {
    ...task.record,
    status,
    ...change,
    revision: task.record.revision + 1,
    event,
    by,
    at: new Date().toISOString(),
  };
  appendRecord(task.project, record);
  const next = { ...task, record, terms: record.approved ?? task.terms };
  try {
    // The gate's end follows, and writes the file once for both.
    if (event !== 'begin gate') mirror(next);
    if (LOGGED.includes(event)) logEvent(next, event);
  } catch {
    // The ledger has it. A file that is gone or read-only only misses its copy.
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
    declared: terms.files.length,
    commits: stamp ? String(stamp.commits) : null,
  };
  const path = writablePath(project.root, config.log);
  appendFileSync(path, `${JSON.stringify(entry)}\n`);
  return entry;
}

/** Changes a task file that is no link, nor outside the project. `change` gets and gives Latin-1, which carries any bytes through unchanged. */
export function editTaskFile({ path, project }: Task, change: (text: string) => string): void {
  const stats = lstatSync(path);
  if (!stats.isFile() || !isAmongFiles(resolveLinks(path), project.root)) return;
  const before = readFileSync(path, 'latin1');
  const bom = before.startsWith('\xef\xbb\xbf') ? before.slice(0, 3) : '';
  const after = bom + change(before.slice(bom.length));
  if (after !== before) replaceFile(path, after, { encoding: 'latin1', mode: stats.mode, flag: 'wx' });
}

function mirror(task: Task): void {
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

/** What no longer counts once the work has to go on. */
export const NO_EVIDENCE = { stamp: undefined, verdict: undefined, reviewing: undefined, isHandedOver: undefined };
export const HANDED_OVER = { isHandedOver: true, question: undefined, feedback: undefined, passedOn: undefined };
