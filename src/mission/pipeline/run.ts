import * as z from 'zod/mini';
import { PERMISSIONS } from '../../protocol/members.ts';
import { RUNGS, SEVERITIES } from '../../protocol/runs.ts';

const optionalText = z.optional(z.string());
const flag = z.optional(z.boolean());

/** A mode's stage with what its persona said when the run began, so that a later edit cannot derail it. */
const stepSchema = z.object({
  /** None for a second opinion. */
  persona: optionalText,
  document: z.string(),
  rung: z.enum(RUNGS),
  access: z.enum(['read', 'run', 'edit']),
  judge: z.optional(z.enum(['challenge', 'findings', 'score', 'coherence'])),
  passMark: z.optional(z.number()),
  keeps: z.optional(z.enum(['trend', 'baseline'])),
  parts: z.optional(z.array(z.string())),
  builds: flag,
  interface: flag,
  diff: flag,
  /** It runs only when the stage before the fix has failed. */
  isFix: flag,
  /** Its verdict is the task's. */
  isReview: flag,
  /** Its member was started without a server that its persona asks for, such as the browser. */
  lacksTools: flag,
});

const resultSchema = z.object({
  isPass: z.boolean(),
  /** A verdict or a score. */
  label: z.nullable(z.string()),
  issues: z.array(z.object({ severity: z.enum(SEVERITIES), title: z.string() })),
  /** How far it is from passing: its blocking findings, or the points that it lacks. */
  distance: z.number(),
  files: z.array(z.string()),
  hasInterface: flag,
});

export const runSchema = z.object({
  id: z.string(),
  request: z.string(),
  mode: z.string(),
  /** From the top of the main checkout. */
  folder: z.string(),
  /** Where the stages before any code work. */
  cwd: z.string(),
  crewing: z.object({ client: optionalText, reviewClient: optionalText, permissions: z.optional(z.enum(PERMISSIONS)) }),
  startedAt: z.number(),
  steps: z.array(stepSchema),
  hasInterface: z.boolean(),
  maxIterations: z.int(),

  /** The present step, and a number that changes whenever one is begun. */
  at: z.int(),
  visit: z.int(),
  /** For the present step: what its members are told beside their brief, the parts handed in, and the documents refused. */
  feedback: optionalText,
  handedIn: z.record(z.string(), resultSchema),
  refusals: z.int(),
  /** By step: its latest result, and for a challenger the revisions that it has had. */
  results: z.record(z.string(), resultSchema),
  revisions: z.record(z.string(), z.int()),

  task: optionalText,
  /** The task's round that is being checked, or was last. */
  round: z.optional(z.int()),
  iteration: z.int(),
  /** Fixes in a row that brought a check no closer to passing. */
  fruitless: z.int(),
  /** A failed check that the task has yet to hear of. With a `limit`, it blocks the task. */
  mend: z.optional(z.object({ step: z.int(), limit: optionalText })),

  /** The checkout as it was before stages that may run commands began to work in it. */
  watch: z.optional(
    z.object({ dir: z.string(), before: z.record(z.string(), z.string()), stages: z.array(z.string()) }),
  ),

  /** The person may overrule a challenge, and a failure that no developer could mend. */
  halt: z.optional(z.object({ reason: z.string(), isChallenge: flag, isFailure: flag })),
  proceededAt: z.optional(z.number()),
  ended: optionalText,
  isSeen: flag,
  notes: z.array(z.string()),
});

export type Step = z.infer<typeof stepSchema>;
export type Result = z.infer<typeof resultSchema>;
export type Run = z.infer<typeof runSchema>;

/** The part of a step that has none. */
export const WHOLE = '';
const MAX_PERSONA_IN_NAME = 20;

export const titleOf = (step: Step): string => step.persona ?? 'second-opinion';
/** Its result is a verdict, which follows from its findings. */
export const hasVerdict = ({ judge }: Step): boolean => judge === 'challenge' || judge === 'findings';
/** What its score is out of, as far as its pass mark tells. */
export const scaleOf = ({ passMark = 0 }: Step): number | undefined =>
  passMark > 10 ? 100 : passMark > 0 ? 10 : undefined;
export const buildAt = ({ steps }: Run): number => steps.findIndex(({ builds }) => builds);

/** It judges the task's code, after the gate. */
export function isCheck(run: Run, at = run.at): boolean {
  return buildAt(run) >= 0 && at > buildAt(run) && Boolean(run.steps[at]?.persona);
}

export function isSkipped({ hasInterface }: Run, step: Step): boolean {
  return Boolean(step.interface) && !hasInterface;
}

/** Each persona's latest result. A check after a fix speaks for the stage that asked for it. */
export function latestResults({ steps, results }: Run): Map<string, Result> {
  return new Map(steps.flatMap((step, at) => (results[at] && !step.builds ? [[titleOf(step), results[at]!]] : [])));
}

export function failedStages(run: Run): string[] {
  return [...latestResults(run)].flatMap(([persona, { isPass }]) => (isPass ? [] : persona));
}

export const mayOverrule = ({ halt }: Run): boolean => Boolean(halt?.isChallenge || halt?.isFailure);

/** Code is checked by fresh members in each iteration. */
export function memberName(run: Run, at = run.at, part = WHOLE): string {
  const name = `${titleOf(run.steps[at]!).slice(0, MAX_PERSONA_IN_NAME)}-${run.id}`;
  return [name, part, isCheck(run, at) && run.iteration].filter(Boolean).join('.');
}

/** The members that the present step still waits for, other than the task's worker. */
export function awaitedMembers(run: Run): { name: string; part: string }[] {
  const step = run.steps[run.at];
  if (!step || step.builds || run.ended) return [];
  return (step.parts ?? [WHOLE])
    .filter((part) => !Object.hasOwn(run.handedIn, part))
    .map((part) => ({ name: memberName(run, run.at, part), part }));
}
