// How a pipeline moves on. These functions have no side effects: each takes a state and returns the next state.
import { plural } from '../../protocol/text.ts';
import { isBlocking } from './findings.ts';
import {
  buildAt,
  isCheck,
  isSkipped,
  mayOverrule,
  type Pipeline,
  presentStep,
  type Result,
  titleOf,
  WHOLE,
} from './pipeline.ts';

export const MAX_REVISIONS = 2;
const MAX_FRUITLESS = 2;

/** Takes a member's result. The step is over once each of its parts has one. */
export function take(pipeline: Pipeline, part: string, result: Result): Pipeline {
  const step = presentStep(pipeline);
  const handedIn = { ...pipeline.handedIn, [part]: result };
  if ((step.parts ?? [WHOLE]).some((each) => !Object.hasOwn(handedIn, each))) return { ...pipeline, handedIn };
  const whole = combined(Object.values(handedIn));
  // Only the first stage decides whether the work has a user interface.
  const hasInterface = (pipeline.at === 0 ? whole.hasInterface : undefined) ?? pipeline.hasInterface;
  const next = { ...pipeline, handedIn, hasInterface, results: { ...pipeline.results, [pipeline.at]: whole } };
  // A building step ends when the gate passes, not when its document arrives.
  if (step.builds) return next;
  if (whole.isPass) return moveOn(next);
  if (step.judge === 'challenge') return revise(next, whole);
  if (step.lacksTools && !whole.issues.some(isBlocking)) return haltOnScore(next, whole);
  return isCheck(pipeline) ? sendBackToBuild(next, whole, pipeline.results[pipeline.at]) : moveOn(next);
}

/** Goes to the next step that applies, or ends the pipeline. */
function moveOn(pipeline: Pipeline): Pipeline {
  let at = pipeline.at + 1;
  while (pipeline.steps[at] && isSkipped(pipeline, pipeline.steps[at]!)) at++;
  const step = pipeline.steps[at];
  const end = (ended: string) => ({ ...begin(pipeline, pipeline.steps.length), ended });
  if (!presentStep(pipeline).persona) return end('the second opinion is in');
  // A pipeline with a task ends only once the task has its verdict.
  if (!step) return pipeline.task ? begin(pipeline, at) : end('finished');
  const isPass = pipeline.results[pipeline.at]?.isPass;
  if (step.isFix && !presentStep(pipeline).isFix && isPass) return end('finished, with nothing to mend');
  if (step.builds && filesOf(pipeline).length === 0) return end('finished, and names no file to change');
  return begin(pipeline, at);
}

export function begin(pipeline: Pipeline, at: number, feedback?: string): Pipeline {
  return { ...pipeline, at, visit: pipeline.visit + 1, feedback, handedIn: {}, refusals: 0, halt: undefined };
}

/** Starts the checks, once the gate has passed and the task is in this round of review. */
export function beginChecks(pipeline: Pipeline, round: number): Pipeline {
  return moveOn({ ...pipeline, round, iteration: pipeline.iteration + 1, mend: undefined });
}

/** Continues a halted pipeline. `direction` is the person's message to the stage. */
export function proceed(pipeline: Pipeline, direction: string, isOverruled: boolean): Pipeline {
  const { at, halt, notes, revisions, visit } = pipeline;
  const said = direction ? `The person says: ${direction}` : undefined;
  if (!mayOverrule(pipeline)) {
    const feedback = [pipeline.feedback, said].filter(Boolean).join('\n\n') || undefined;
    return { ...pipeline, halt: undefined, refusals: 0, visit: visit + 1, feedback };
  }
  const note = `You went on against the verdict of ${titleOf(presentStep(pipeline))}.`;
  if (isOverruled) return moveOn({ ...pipeline, notes: [...notes, note] });
  if (halt?.isFailure) return begin(pipeline, at, said);
  return begin({ ...pipeline, revisions: { ...revisions, [at]: 0 } }, authorAt(pipeline), said);
}

/** Notes the MCP servers that the present step's new member has to do without. */
export function withoutServers(pipeline: Pipeline, missing: string[]): Pipeline {
  return {
    ...pipeline,
    steps: pipeline.steps.with(pipeline.at, { ...presentStep(pipeline), lacksTools: missing.length > 0 }),
    notes: [...new Set([...pipeline.notes, ...missing])],
  };
}

/** A low score that was given without the stage's tools says nothing that a developer could mend. */
function haltOnScore(pipeline: Pipeline, { label }: Result): Pipeline {
  const step = presentStep(pipeline);
  const reason = `${titleOf(step)} scores ${label}, below ${step.passMark}, and had to do without its tools; see crew runs ${pipeline.id}`;
  return { ...pipeline, halt: { reason, isFailure: true } };
}

/** The index of the step whose document is challenged by the step at `at`. */
export function authorAt(pipeline: Pipeline, at = pipeline.at): number {
  return pipeline.steps.findLastIndex(
    (step, index) => index < at && !isSkipped(pipeline, step) && (step.judge !== 'challenge' || index === 0),
  );
}

/** The files that the stages before the building stage have named. */
export function filesOf(pipeline: Pipeline): string[] {
  const { steps, results } = pipeline;
  const before = steps.slice(0, buildAt(pipeline));
  return [...new Set(before.flatMap((step, at) => (isSkipped(pipeline, step) ? [] : (results[at]?.files ?? []))))];
}

function revise(pipeline: Pipeline, { label, distance }: Result): Pipeline {
  const count = pipeline.revisions[pipeline.at] ?? 0;
  const [challenger, author] = [presentStep(pipeline), pipeline.steps[authorAt(pipeline)]!];
  if (label !== 'REJECT' && count < MAX_REVISIONS)
    return begin({ ...pipeline, revisions: { ...pipeline.revisions, [pipeline.at]: count + 1 } }, authorAt(pipeline));
  const reason =
    label === 'REJECT'
      ? `${titleOf(challenger)} rejects the premise of ${author.document}`
      : `${author.document} still has ${plural(distance, 'blocking finding')} after ${MAX_REVISIONS} revisions`;
  return { ...pipeline, halt: { reason: `${reason}; see ${challenger.document}`, isChallenge: true } };
}

function sendBackToBuild(pipeline: Pipeline, result: Result, before: Result | undefined): Pipeline {
  const fruitless = before && !before.isPass && result.distance >= before.distance ? pipeline.fruitless + 1 : 0;
  let limit: string | undefined;
  if (fruitless >= MAX_FRUITLESS) limit = `${MAX_FRUITLESS} fixes have got nowhere`;
  else if (pipeline.iteration >= pipeline.maxIterations)
    limit = `it has had ${plural(pipeline.iteration, 'iteration')}`;
  return begin({ ...pipeline, fruitless, mend: { step: pipeline.at, limit } }, buildAt(pipeline));
}

function combined(results: Result[]): Result {
  const worst =
    results.find(({ label }) => label === 'REJECT') ?? results.reduce((a, b) => (b.distance > a.distance ? b : a));
  return {
    ...worst,
    issues: results.flatMap(({ issues }) => issues),
    distance: results.reduce((sum, { distance }) => sum + distance, 0),
    files: results.flatMap(({ files }) => files),
  };
}
