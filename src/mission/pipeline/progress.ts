// How a pipeline moves on. These functions have no side effects: each takes a state and returns the next state.
import { plural } from '../../protocol/text.ts';
import { isBlocking } from './findings.ts';
import { buildAt, isCheck, isSkipped, mayOverrule, type Result, type Run, titleOf, WHOLE } from './run.ts';

export const MAX_REVISIONS = 2;
const MAX_FRUITLESS = 2;

/** Takes a member's result. The step is over once each of its parts has one. */
export function take(run: Run, part: string, result: Result): Run {
  const step = run.steps[run.at]!;
  const handedIn = { ...run.handedIn, [part]: result };
  if ((step.parts ?? [WHOLE]).some((each) => !Object.hasOwn(handedIn, each))) return { ...run, handedIn };
  const whole = combined(Object.values(handedIn));
  // Only the first stage decides whether the work has a user interface.
  const hasInterface = (run.at === 0 ? whole.hasInterface : undefined) ?? run.hasInterface;
  const next = { ...run, handedIn, hasInterface, results: { ...run.results, [run.at]: whole } };
  // A building step ends when the gate passes, not when its document arrives.
  if (step.builds) return next;
  if (whole.isPass) return moveOn(next);
  if (step.judge === 'challenge') return revise(next, whole);
  if (step.lacksTools && !whole.issues.some(isBlocking)) return haltOnScore(next, whole);
  return isCheck(run) ? sendBackToBuild(next, whole, run.results[run.at]) : moveOn(next);
}

/** Goes to the next step that applies, or ends the pipeline. */
function moveOn(run: Run): Run {
  let at = run.at + 1;
  while (run.steps[at] && isSkipped(run, run.steps[at]!)) at++;
  const step = run.steps[at];
  const end = (ended: string) => ({ ...begin(run, run.steps.length), ended });
  if (!run.steps[run.at]!.persona) return end('the second opinion is in');
  // A pipeline with a task ends only once the task has its verdict.
  if (!step) return run.task ? begin(run, at) : end('finished');
  const isPass = run.results[run.at]?.isPass;
  if (step.isFix && !run.steps[run.at]!.isFix && isPass) return end('finished, with nothing to mend');
  if (step.builds && filesOf(run).length === 0) return end('finished, and names no file to change');
  return begin(run, at);
}

export function begin(run: Run, at: number, feedback?: string): Run {
  return { ...run, at, visit: run.visit + 1, feedback, handedIn: {}, refusals: 0, halt: undefined };
}

/** Starts the checks, once the gate has passed and the task is in this round of review. */
export function beginChecks(run: Run, round: number): Run {
  return moveOn({ ...run, round, iteration: run.iteration + 1, mend: undefined });
}

/** Continues a halted pipeline. `direction` is the person's message to the stage. */
export function proceed(run: Run, direction: string, isOverruled: boolean): Run {
  const said = direction && `The person says: ${direction}`;
  if (!mayOverrule(run)) {
    const feedback = [run.feedback, said].filter(Boolean).join('\n\n') || undefined;
    return { ...run, halt: undefined, refusals: 0, visit: run.visit + 1, feedback };
  }
  const note = `You went on against the verdict of ${titleOf(run.steps[run.at]!)}.`;
  if (isOverruled) return moveOn({ ...run, notes: [...run.notes, note] });
  if (run.halt?.isFailure) return begin(run, run.at, said || undefined);
  return begin({ ...run, revisions: { ...run.revisions, [run.at]: 0 } }, authorAt(run), said || undefined);
}

/** Notes the MCP servers that the present step's new member has to do without. */
export function withoutServers(run: Run, missing: string[]): Run {
  return {
    ...run,
    steps: run.steps.with(run.at, { ...run.steps[run.at]!, lacksTools: missing.length > 0 }),
    notes: [...new Set([...run.notes, ...missing])],
  };
}

/** A low score that was given without the stage's tools says nothing that a developer could mend. */
function haltOnScore(run: Run, { label }: Result): Run {
  const step = run.steps[run.at]!;
  const reason = `${titleOf(step)} scores ${label}, below ${step.passMark}, and had to do without its tools; see crew runs ${run.id}`;
  return { ...run, halt: { reason, isFailure: true } };
}

/** The index of the step whose document is challenged by the step at `at`. */
export function authorAt(run: Run, at = run.at): number {
  return run.steps.findLastIndex(
    (step, index) => index < at && !isSkipped(run, step) && (step.judge !== 'challenge' || index === 0),
  );
}

/** The files that the stages before the building stage have named. */
export function filesOf(run: Run): string[] {
  const before = run.steps.slice(0, buildAt(run));
  return [...new Set(before.flatMap((step, at) => (isSkipped(run, step) ? [] : (run.results[at]?.files ?? []))))];
}

function revise(run: Run, { label, distance }: Result): Run {
  const count = run.revisions[run.at] ?? 0;
  const [challenger, author] = [run.steps[run.at]!, run.steps[authorAt(run)]!];
  if (label !== 'REJECT' && count < MAX_REVISIONS)
    return begin({ ...run, revisions: { ...run.revisions, [run.at]: count + 1 } }, authorAt(run));
  const reason =
    label === 'REJECT'
      ? `${titleOf(challenger)} rejects the premise of ${author.document}`
      : `${author.document} still has ${plural(distance, 'blocking finding')} after ${MAX_REVISIONS} revisions`;
  return { ...run, halt: { reason: `${reason}; see ${challenger.document}`, isChallenge: true } };
}

function sendBackToBuild(run: Run, result: Result, before: Result | undefined): Run {
  const fruitless = before && !before.isPass && result.distance >= before.distance ? run.fruitless + 1 : 0;
  let limit: string | undefined;
  if (fruitless >= MAX_FRUITLESS) limit = `${MAX_FRUITLESS} fixes have got nowhere`;
  else if (run.iteration >= run.maxIterations) limit = `it has had ${plural(run.iteration, 'iteration')}`;
  return begin({ ...run, fruitless, mend: { step: run.at, limit } }, buildAt(run));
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
