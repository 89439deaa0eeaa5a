import type { Permissions } from './members.ts';
import { oneLine, summarize } from './text.ts';

export const INTRINSIC_STATUSES = ['draft', 'approved', 'building', 'review', 'blocked', 'done'];
export const VERDICTS = ['pass', 'changes', 'blocked'] as const;

/** A command that proves changes under some paths. */
export interface Check {
  paths: string[];
  command: string;
}

/** What the person agrees to: the spec, and the commands that will run unattended for it. */
export interface Terms {
  title: string;
  /** The task file below its frontmatter. */
  spec: string;
  files: string[];
  env: string | null;
  model: string | null;
  after: string[];
  branch: string;
  base: string;
  prepare: string[];
  verify: string;
  checks?: Check[];
  /** Set when it lands by pull request there. */
  remote?: string;
  deploy: string | null;
  /** Paths that are always in scope, and that never land. */
  bookkeeping: string[];
}

/** What a passed gate does not prove. */
export interface Caveats {
  /** The ways in which the diff changes what the gate runs. */
  gateChanges?: string[];
  /** New files in the task's scope that git ignores. */
  leftOut?: string[];
  /** `init` saw this gate pass with spoilt sources. */
  isGateBlind?: boolean;
  /** The repository has tests, and this gate runs none. */
  isGateTestless?: boolean;
}

/** One revision in a task's ledger. The ledger is the authority; a task file only mirrors it. */
export interface TaskRecord {
  version: 1;
  revision: number;
  event: string;
  by: string;
  at: string;
  id: string;
  slug: string;
  status: string;
  /** Absent for a task that was approved only in its file: then the main checkout's file and configuration count. */
  approved?: Terms;
  /** Added to the scope by the person since. */
  granted?: string[];
  port?: number;
  /** The member whose work it was before it became a task. */
  worker?: string;
  /** How to staff it. A task that has this is the runner's. */
  crewing?: { client?: string; reviewClient?: string; permissions?: Permissions };
  /** The worker says that it is done, and the gate has yet to judge. */
  isHandedOver?: boolean;
  /** For the worker, until the runner has passed it on. */
  feedback?: string;
  /** What the worker was told last, for whoever takes over from it. */
  passedOn?: string;
  question?: { text: string; paths: string[] };
  gate?: { ok: boolean; output: string };
  gateFailures: number;
  stamp?: Caveats & { commit: string; at: string; commits: number };
  hasHeardOfLeftOut?: boolean;
  /** The commit message that the worker or the person has proposed. */
  message?: string;
  rounds: number;
  extraRounds: number;
  /** The commit that the open round is about. */
  reviewing?: string;
  verdict?: { kind: (typeof VERDICTS)[number]; commit: string; by: string; message: string };
  blocked?: { by: 'worker' | 'reviewer' | 'rounds' | 'gate' | 'runner'; reason: string };
  /** Written before the base branch is moved, so that a crash there can be told from a failure. */
  intent?: { kind: 'merge' | 'undo'; commit: string };
  /** Written before each push: the commit that is sent, and where it left the base. After the merge, what was merged. */
  pushed?: { commit: string; from: string; reviewed: string };
  pull?: Pull;
  /** The commit that brought it to the base. */
  merged?: string;
  deploy?: { state: 'done' | 'queued'; note: string };
  isDropped?: boolean;
}

export interface Pull {
  url: string;
  /** The reviewed commit that it holds. */
  commit: string;
  /** Closed without a merge. */
  isClosed?: boolean;
  /** The failed checks and the comments that have been dealt with. */
  heard: string[];
  /** Comments from people outside the repository, which no agent is given. */
  withheld?: number;
  /** What is wrong with it that the worker cannot mend, or has not. */
  alert?: string;
  /** It was merged while its worktree had work that was never pushed. */
  hasLeftover?: boolean;
  /** Why it could not be looked at last time. */
  problem?: string;
}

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
  /** The member that builds it, or would. */
  worker: string;
  /** What it is doing or waiting for, when its status does not say. */
  note: string;
  /** What only the person can do next. */
  waitsFor: 'approval' | 'answer' | 'unblocking' | 'merge' | 'proof' | 'deploy' | 'verdict' | 'sync' | 'plan' | null;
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
  /** Why the gate and the verdict no longer speak for the code. */
  stale?: string;
  /** The clients that get its code. */
  clients?: { worker: string; reviewer: string };
  message?: string;
  /** Why it was sent back. */
  feedback?: string;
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
    ...(leftOut ? [oneLine(`Ignored by git, so it will not land: ${summarize(leftOut)}`, 4000)] : []),
  ];
}

/** What the templates of a spec and of the project brief say themselves: headings with nothing under them, and advice. */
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

/** As a task's review client, this means that no agent reviews it. */
export const BY_PERSON = 'person';

/** As a review client, this means the one that the worker runs on. */
export const BY_WORKERS_CLIENT = 'same';

export const workerName = (id: string): string => `task-${id}`;
export const reviewerName = (id: string, round: number): string => `review-${id}.${round}`;
