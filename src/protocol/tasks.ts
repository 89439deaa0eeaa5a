import type { taskRecordSchema } from './task-record.ts';
import { oneLine, summarize } from './text.ts';

export const INTRINSIC_STATUSES = ['draft', 'approved', 'building', 'review', 'blocked', 'done'];
export const VERDICTS = ['pass', 'changes', 'blocked'] as const;

/** One revision in a task's ledger. The ledger is the authority; a task file only mirrors it. */
export type TaskRecord = ReturnType<typeof taskRecordSchema.parse>;
export type Terms = NonNullable<TaskRecord['approved']>;
export type Check = NonNullable<Terms['checks']>[number];
export type Pull = NonNullable<TaskRecord['pull']>;
export type Grant = NonNullable<TaskRecord['grants']>[number];
export type Touch = NonNullable<TaskRecord['touches']>[number];
/** What a passed gate does not prove. */
type Caveats = Pick<NonNullable<TaskRecord['stamp']>, 'gateChanges' | 'leftOut'> & {
  /** `init` saw this gate pass with spoilt sources. */
  isGateBlind?: boolean;
  /** The repository has tests, and this gate runs none. */
  isGateTestless?: boolean;
};

/** Two live branches that could not both be merged as they are. */
export interface Conflict {
  branches: [string, string];
  paths: string[];
}

/**
 * Where a task stands. Its status, which task files show, is coarser: `asking` and `gating` are both `building` there,
 * and from `ready` on it is `done` or `pending-ENV`.
 */
export type Stage =
  | 'draft'
  | 'dropped'
  | 'approved'
  | 'building'
  | 'asking'
  | 'gating'
  | 'review'
  | 'blocked'
  | 'ready'
  | 'merging'
  | 'merged'
  | 'reverting';

/** A row of the board. */
export interface TaskInfo {
  id: string;
  title: string;
  status: string;
  stage: Stage;
  branch: string;
  rounds: number;
  roundLimit: number;
  merged: boolean;
  env: string | null;
  path: string;
  /** The member that builds the task, or will build it. */
  worker: string;
  /** What it is doing or waiting for, when its status does not say. */
  note: string;
  /** What only the person can do next. */
  waitsFor: 'approval' | 'answer' | 'unblocking' | 'merge' | 'proof' | 'deploy' | 'verdict' | 'sync' | 'plan' | null;
  /** Set for an approved task that nothing will start: what the person can do about that. */
  wayOn?: string;
  /** The member that wrote its spec. */
  author?: string;
  /** Its pull request. */
  url?: string;
  /** Which other live branches it would conflict with. */
  warning?: string;
}

/** All that the person needs to decide on a task. */
export interface Card extends TaskInfo, Caveats {
  /** Changes whenever what is shown does, so that a decision is about exactly what was seen. */
  seen: string;
  terms: Terms;
  question?: TaskRecord['question'];
  gate?: TaskRecord['gate'];
  verdict?: TaskRecord['verdict'];
  /** Why the gate result and the verdict no longer apply to the code. */
  stale?: string;
  /** The clients that get its code. */
  clients?: { worker: string; reviewer: string };
  /** How its commands are confined, if not in the usual way. */
  sandbox?: string;
  message?: string;
  /** Why it was sent back. */
  feedback?: string;
  grants: Grant[];
  /** How often it has needed the person so far, and why. */
  touchCount: number;
  touches: Touch[];
  hasBaseMoved: boolean;
  changed: string[];
  diff: string;
}

export const BLIND_GATE = 'The gate proves nothing: crew init saw verify pass with every source file spoilt.';

/** One paragraph for each kind, for the person, the reviewer and a pull request alike. */
export function describeCaveats({ gateChanges, leftOut, isGateBlind, isGateTestless }: Caveats): string[] {
  return [
    ...(isGateBlind ? [BLIND_GATE] : []),
    ...(isGateTestless ? ["The gate runs none of the project's tests. crew init offers one that does."] : []),
    ...(gateChanges
      ? [`This diff changes what the gate runs:\n${gateChanges.map((change) => `- ${oneLine(change)}`).join('\n')}`]
      : []),
    ...(leftOut ? [oneLine(`Ignored by git, so it will not be merged: ${summarize(leftOut)}`, 4000)] : []),
  ];
}

/** Every path is named, since nobody approved these with the spec. The reason is the worker's own. */
export function describeGrant({ paths, why, isByPerson }: Grant): string {
  return `${paths.join(', ')}${isByPerson ? ' (by the person)' : ''}: ${why}`;
}

/** The warning about manifests and test configuration that nobody was asked about, if there are any. */
export function describeNotableGrants(grants: Grant[] = []): string[] {
  const paths = grants.flatMap(({ notable = [] }) => notable);
  return paths.length > 0
    ? [`Granted by crew alone, and can change what is installed or tested: ${paths.join(', ')}`]
    : [];
}

/** The grants as one paragraph, for a reviewer or a pull request. Empty if there are none. */
export function describeGrants(grants: Grant[] = []): string[] {
  if (grants.length === 0) return [];
  const list = grants.map((grant) => `- ${describeGrant(grant)}`);
  return [
    ["Files beyond the spec's, with the worker's reasons:", ...list, ...describeNotableGrants(grants)].join('\n'),
  ];
}

/** The parts of the spec and project brief templates that nobody filled in: empty headings, and the advice line. */
const UNFILLED = [
  /^## (Why now|Existing work|Constraints that bite here|Approach|Out of scope)\s*(?=^##? |$(?!.))/gms,
  /^## (Hard constraints|Where a plausible diff does real damage|What this environment cannot prove|Baseline)\s*(?=^##? |$(?!.))/gms,
  /^Every worker and reviewer is given this file\. Leave a heading empty rather than fill it with generalities\.\s*/m,
  /^# Project brief\s*$/,
];

export function withoutUnfilled(text: string): string {
  return UNFILLED.reduce((rest, pattern) => rest.replace(pattern, ''), text).trim();
}

export function describeConflict({ branches, paths }: Conflict): string {
  return oneLine(`${branches.join(' and ')} would conflict in ${summarize(paths)}`);
}

export function isUnderWay(status: string): boolean {
  return status === 'building' || status === 'review';
}

export function isFinished(status: string): boolean {
  return status === 'done' || status.startsWith('pending-');
}

/** The review client value which means that no agent reviews the task. */
export const BY_PERSON = 'person';

/** The review client value which means the worker's own client. */
export const BY_WORKERS_CLIENT = 'same';

export const workerName = (id: string): string => `task-${id}`;
export const reviewerName = (id: string, round: number): string => `review-${id}.${round}`;

/** Begins the reason of a task whose card promised a sandbox that cannot start. */
export const NO_SANDBOX = 'No sandbox can start';
export const waitsForSandbox = (blocked: TaskRecord['blocked']): boolean =>
  blocked?.by === 'runner' && blocked.reason.startsWith(NO_SANDBOX);
