import { isHeavy } from './breadth.ts';
import { toolOf } from './commands/tools.ts';
import { unwrappedLineOf } from './commands/wrappers.ts';
import { checksInCi, type JobWithSteps, testsInCi } from './from-ci.ts';
import type { ChosenSteps, Codebase, ComponentCall, GateStep } from './steps.ts';
import { usualChecks, usualTests } from './usual.ts';

/** `full` has checks and tests, `tests` leaves out the checks, and `bare` also leaves out what CI does its own way. */
export type GateLevel = 'full' | 'tests' | 'bare';

/** Chooses the steps of a gate for all components. Undefined when no tests are found. */
export function choose(codebase: Codebase, jobs: JobWithSteps[], level: GateLevel): ChosenSteps | undefined {
  const tested = codebase.components.flatMap((component) => {
    const usual = usualTests(codebase, component, level === 'bare');
    const choice = (level !== 'bare' && testsInCi(component, jobs, usual?.steps ?? [])) || usual;
    return choice ? [{ component, ...choice }] : [];
  });
  const hasRoot = tested.some(({ component }) => component.dir === '.' && component.stack !== 'other');
  const known = tested.filter(({ component }) => component.stack !== 'other' || !hasRoot);
  const light = known.filter(({ steps }) => steps.some((step) => step.kind === 'test' && !isHeavy(step)));
  const chosen = light.length > 0 ? light : known;
  if (chosen.length === 0) return undefined;

  const steps = codebase.components.flatMap((component) => {
    const tests = chosen.find((each) => each.component === component)?.steps ?? [];
    if (level !== 'full' || (component.stack === 'other' && tests.length === 0)) return tests;
    const inCi = checksInCi(component, jobs);
    return [...(inCi.length > 0 || tests.length === 0 ? inCi : usualChecks(codebase, component)), ...tests];
  });
  const buildsFirst = steps.toSorted((a, b) => Number(b.kind === 'build') - Number(a.kind === 'build'));
  return { steps: withoutRepeats(buildsFirst), source: chosen[0]!.source };
}

/** Drops each step whose tools the other steps already run. Of two equal steps, the first stays. */
function withoutRepeats(steps: GateStep[]): GateStep[] {
  const kept = [...new Set(steps)].map((step) => ({ step, does: step.work.map(identity) }));
  for (let at = kept.length - 1; at >= 0; at--) {
    const others = new Set(kept.flatMap(({ does }, index) => (index === at ? [] : does)));
    if (kept[at]!.does.every((work) => others.has(work))) kept.splice(at, 1);
  }
  return kept.map(({ step }) => step);
}

/** Cargo, Go and JVM tools work on a whole component, so a second call with other options counts as a repeat. */
function identity({ call, component, tool }: ComponentCall): string {
  const line = unwrappedLineOf(call.words);
  const isWhole = /^(cargo|go|jvm)$/.test(component.stack) && toolOf(line).stack;
  if (isWhole) return `${component.dir} ${component.stack} ${tool.kind === 'test' ? '' : tool.name}`;
  return `${call.dir} ${component.stack === 'python' ? line.replace(/ -\S+/g, '') : line}`;
}
