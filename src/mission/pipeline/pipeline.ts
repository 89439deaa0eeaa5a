// The stored state of one pipeline, which is called a run in `crew runs` and in stored data.
import * as z from 'zod/mini';
import { PERMISSIONS } from '../../protocol/members.ts';
import { PHASES, SEVERITIES } from '../../protocol/runs.ts';

const optionalText = z.optional(z.string());
const flag = z.optional(z.boolean());

/** A mode's stage, with a copy of its persona's settings, so that editing the persona changes no open pipeline. */
const stepSchema = z.object({
  /** Undefined for a second opinion. */
  persona: optionalText,
  document: z.string(),
  rung: z.enum(PHASES),
  access: z.enum(['read', 'run', 'edit']),
  judge: z.optional(z.enum(['challenge', 'findings', 'score', 'coherence'])),
  passMark: z.optional(z.number()),
  keeps: z.optional(z.enum(['trend', 'baseline'])),
  parts: z.optional(z.array(z.string())),
  builds: flag,
  interface: flag,
  diff: flag,
  /** The step belongs to the mode's `fix` list, which runs only if the stage before that list has failed. */
  isFix: flag,
  /** The step's verdict becomes the task's verdict. */
  isReview: flag,
  /** The step's member was started without an MCP server that its persona asks for, such as the browser. */
  lacksTools: flag,
});

const resultSchema = z.object({
  isPass: z.boolean(),
  /** A verdict or a score. */
  label: z.nullable(z.string()),
  issues: z.array(z.object({ severity: z.enum(SEVERITIES), title: z.string() })),
  /** How far the stage is from passing: its blocking findings, or the points that it lacks. */
  distance: z.number(),
  files: z.array(z.string()),
  hasInterface: flag,
});

export const pipelineSchema = z.object({
  id: z.string(),
  request: z.string(),
  mode: z.string(),
  /** What the mode tells every stage. */
  guidance: optionalText,
  /** The folder of the documents, relative to the main checkout. */
  folder: z.string(),
  /** The working directory of the stages that come before the building stage. */
  cwd: z.string(),
  crewing: z.object({ client: optionalText, reviewClient: optionalText, permissions: z.optional(z.enum(PERMISSIONS)) }),
  startedAt: z.number(),
  steps: z.array(stepSchema),
  hasInterface: z.boolean(),
  maxIterations: z.int(),

  /** `at` is the index of the present step. `visit` grows whenever a step begins, or begins again. */
  at: z.int(),
  visit: z.int(),
  /** For the present step: text to add to its brief, the results of its parts, and the number of refused documents. */
  feedback: optionalText,
  handedIn: z.record(z.string(), resultSchema),
  refusals: z.int(),
  /** By the index of a step: its latest result, and for a challenger how many revisions it has asked for. */
  results: z.record(z.string(), resultSchema),
  revisions: z.record(z.string(), z.int()),

  task: optionalText,
  /** The task's review round that is being checked, or was checked last. */
  round: z.optional(z.int()),
  iteration: z.int(),
  /** Fixes in a row that brought a check no closer to passing. */
  fruitless: z.int(),
  /** A failed check that has not been passed on to the task yet. `limit` says why the task is to be blocked. */
  mend: z.optional(z.object({ step: z.int(), limit: optionalText })),

  /** The checkout as it was before stages that may run commands began to work in it. */
  watch: z.optional(
    z.object({ dir: z.string(), before: z.record(z.string(), z.string()), stages: z.array(z.string()) }),
  ),

  /** The person may overrule a challenge (`isChallenge`), and a failure that no developer can mend (`isFailure`). */
  halt: z.optional(z.object({ reason: z.string(), isChallenge: flag, isFailure: flag })),
  proceededAt: z.optional(z.number()),
  ended: optionalText,
  isSeen: flag,
  notes: z.array(z.string()),
});

export type Step = z.infer<typeof stepSchema>;
export type Result = z.infer<typeof resultSchema>;
export type Pipeline = z.infer<typeof pipelineSchema>;

/** The name of the only part of a step that is not split into parts. */
export const WHOLE = '';
const MAX_PERSONA_IN_NAME = 20;

/** Only for a pipeline that has a step left. */
export const presentStep = ({ steps, at }: Pipeline): Step => steps[at]!;
export const titleOf = (step: Step): string => step.persona ?? 'second-opinion';
/** Whether the step's result is a verdict that follows from its findings. */
export const hasVerdict = ({ judge }: Step): boolean => judge === 'challenge' || judge === 'findings';
/** The highest possible score of a step, guessed from its pass mark. */
export const scaleOf = ({ passMark = 0 }: Step): number | undefined =>
  passMark > 10 ? 100 : passMark > 0 ? 10 : undefined;
export const buildAt = ({ steps }: Pipeline): number => steps.findIndex(({ builds }) => builds);

/** Whether the step judges the task's code, after the gate. */
export function isCheck(pipeline: Pipeline, at = pipeline.at): boolean {
  return buildAt(pipeline) >= 0 && at > buildAt(pipeline) && Boolean(pipeline.steps[at]?.persona);
}

export function isSkipped({ hasInterface }: Pipeline, step: Step): boolean {
  return Boolean(step.interface) && !hasInterface;
}

/** Each persona's latest result. So a check after a fix replaces the result that asked for the fix. */
export function latestResults({ steps, results }: Pipeline): Map<string, Result> {
  return new Map(steps.flatMap((step, at) => (results[at] && !step.builds ? [[titleOf(step), results[at]!]] : [])));
}

export function failedStages(pipeline: Pipeline): string[] {
  return [...latestResults(pipeline)].flatMap(([persona, { isPass }]) => (isPass ? [] : persona));
}

export const mayOverrule = ({ halt }: Pipeline): boolean => Boolean(halt?.isChallenge || halt?.isFailure);

/** A check's name includes the iteration, since fresh members check the code each time. */
export function memberName(pipeline: Pipeline, at = pipeline.at, part = WHOLE): string {
  const name = `${titleOf(pipeline.steps[at]!).slice(0, MAX_PERSONA_IN_NAME)}-${pipeline.id}`;
  return [name, part, isCheck(pipeline, at) && pipeline.iteration].filter(Boolean).join('.');
}

/** The members that the present step still waits for, other than the task's worker. */
export function awaitedMembers(pipeline: Pipeline): { name: string; part: string }[] {
  const step = pipeline.steps[pipeline.at];
  if (!step || step.builds || pipeline.ended) return [];
  return (step.parts ?? [WHOLE])
    .filter((part) => !Object.hasOwn(pipeline.handedIn, part))
    .map((part) => ({ name: memberName(pipeline, pipeline.at, part), part }));
}
