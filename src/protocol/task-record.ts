// The stored form of one revision in a task's ledger.
import * as z from 'zod/mini';
import { PERMISSIONS } from './members.ts';

const text = z.string();
const texts = z.array(text);
const count = z.number();
const maybeText = z.optional(text);
const flag = z.optional(z.boolean());
const maybe = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.optional(z.object(shape));

/** What the person agrees to: the spec, and the commands that will run unattended for it. */
const terms = z.object({
  title: text,
  /** The task file below its frontmatter. */
  spec: text,
  files: texts,
  env: z.nullable(text),
  model: z.nullable(text),
  after: texts,
  branch: text,
  base: text,
  prepare: texts,
  verify: text,
  /** Each is a command that proves changes under some paths. */
  checks: z.optional(z.array(z.object({ paths: texts, command: text }))),
  /** The remote, if the task is merged by pull request. */
  remote: maybeText,
  deploy: z.nullable(text),
  /** Paths that are always in scope, and that are never merged. */
  bookkeeping: texts,
});

const stamp = z.object({
  commit: text,
  at: text,
  commits: count,
  /** The ways in which the diff changes what the gate runs. */
  gateChanges: z.optional(texts),
  /** New files in the task's scope that git ignores. */
  leftOut: z.optional(texts),
});

const pull = z.object({
  url: text,
  /** The reviewed commit that it holds. */
  commit: text,
  /** Closed without a merge. */
  isClosed: flag,
  /** The failed checks and the comments that have been dealt with. */
  heard: texts,
  /** Comments from people outside the repository, which no agent is given. */
  withheld: z.optional(count),
  /** A problem with the pull request that the worker cannot fix, or has not fixed. */
  alert: maybeText,
  /** The pull request was merged while the worktree had work that was never pushed. */
  hasLeftover: flag,
  /** Why the last attempt to read the pull request failed. */
  problem: maybeText,
});

/** More files that a worker asked for and got. */
const grant = z.object({
  paths: texts,
  why: text,
  /** Without this, the request was harmless and nobody was asked. */
  isByPerson: flag,
  /** Those of the paths that are manifests or configure the tests. */
  notable: z.optional(texts),
});

/** One time that a task needed the person. */
const touch = z.object({
  kind: z.enum([
    'approval',
    'merge',
    'answer',
    'unblocking',
    'send-back',
    'review',
    'other client',
    'proof',
    'deploy',
    'undo',
    'drop',
    'dialog',
    'request',
    'message',
  ]),
  at: text,
  detail: maybeText,
  /** Tells one dialog, request or message from another. */
  key: maybeText,
});

const record = z.object({
  version: z.literal(1),
  revision: count,
  event: text,
  by: text,
  at: text,
  id: text,
  slug: text,
  status: text,
  /** Absent for a task that was approved only in its file: then the main checkout's file and configuration count. */
  approved: z.optional(terms),
  /** Paths that were added to the scope after the approval. */
  granted: z.optional(texts),
  /** The person approved it knowing that no sandbox confines its commands. */
  isUnconfined: flag,
  /** The requests that added to `granted`. */
  grants: z.optional(z.array(grant)),
  /** Absent from what an earlier version wrote. */
  touches: z.optional(z.array(touch)),
  port: z.optional(count),
  /** The member who did the work before it became a task. */
  worker: maybeText,
  /** The clients and permissions for the task's agents. If this is set, the runner drives the task. */
  crewing: maybe({ client: maybeText, reviewClient: maybeText, permissions: z.optional(z.enum(PERMISSIONS)) }),
  /** The worker says that it is done, and the gate has yet to judge. */
  isHandedOver: flag,
  /** Feedback for the worker, kept until the runner has delivered it. */
  feedback: maybeText,
  /** The last feedback that was delivered, kept for a worker that takes over. */
  passedOn: maybeText,
  /** `objection` says why the paths were not granted at once. */
  question: maybe({ text, paths: texts, objection: maybeText }),
  gate: maybe({ ok: z.boolean(), output: text }),
  gateFailures: count,
  stamp: z.optional(stamp),
  hasHeardOfLeftOut: flag,
  /** The commit message that the worker or the person has proposed. */
  message: maybeText,
  rounds: count,
  extraRounds: count,
  /** The commit that the open round is about. */
  reviewing: maybeText,
  verdict: maybe({ kind: z.enum(['pass', 'changes', 'blocked']), commit: text, by: text, message: text }),
  blocked: maybe({
    by: z.enum(['worker', 'reviewer', 'rounds', 'gate', 'runner']),
    reason: text,
    /** What the base branch's own commands need, and the sandbox refuses. */
    needs: z.optional(texts),
    /** Its worktree is not ready, so it goes on from `approved`. */
    isBeforeStart: flag,
  }),
  /** Written before the base branch is moved, so that a crash there can be told from a failure. */
  intent: maybe({ kind: z.enum(['merge', 'undo']), commit: text }),
  /** Written before each push: the commit that is sent, and where it left the base. After the merge, what was merged. */
  pushed: maybe({ commit: text, from: text, reviewed: text }),
  pull: z.optional(pull),
  /** The commit that merged the task into the base branch. */
  merged: maybeText,
  deploy: maybe({ state: z.enum(['done', 'queued']), note: text }),
  isDropped: flag,
});

/** Wrapped so that the library's declarations spell the type out, and need no zod. */
export const taskRecordSchema = { parse: (value: unknown) => record.parse(value) };
export const touchesSchema = { parse: (value: unknown) => z.array(touch).parse(value) };
