import { isHeavy } from './breadth.ts';
import { checksInCi, type ReadJob, testsInCi } from './from-ci.ts';
import { withoutRepeats } from './repeats.ts';
import type { Choice, Site } from './steps.ts';
import { usualChecks, usualTests } from './usual.ts';

/** `full` has checks and tests, `tests` leaves out the checks, and `bare` also leaves out what CI does its own way. */
export type Level = 'full' | 'tests' | 'bare';

/** The steps that prove each component. Undefined when no tests are found. */
export function choose(site: Site, jobs: ReadJob[], level: Level): Choice | undefined {
  const tested = site.components.flatMap((component) => {
    const usual = usualTests(site, component, level === 'bare');
    const choice = (level !== 'bare' && testsInCi(component, jobs, usual?.steps ?? [])) || usual;
    return choice ? [{ component, ...choice }] : [];
  });
  const hasRoot = tested.some(({ component }) => component.dir === '.' && component.stack !== 'other');
  const known = tested.filter(({ component }) => component.stack !== 'other' || !hasRoot);
  const light = known.filter(({ steps }) => steps.some((step) => step.kind === 'test' && !isHeavy(step)));
  const chosen = light.length > 0 ? light : known;
  if (chosen.length === 0) return undefined;

  const steps = site.components.flatMap((component) => {
    const tests = chosen.find((each) => each.component === component)?.steps ?? [];
    if (level !== 'full' || (component.stack === 'other' && tests.length === 0)) return tests;
    const inCi = checksInCi(component, jobs);
    return [...(inCi.length > 0 || tests.length === 0 ? inCi : usualChecks(site, component)), ...tests];
  });
  const buildsFirst = steps.toSorted((a, b) => Number(b.kind === 'build') - Number(a.kind === 'build'));
  return { steps: withoutRepeats(buildsFirst), source: chosen[0]!.source };
}
