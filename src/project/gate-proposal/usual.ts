// What a component's stack and Makefile run, without regard to CI.
import { isHeavy, testsOf } from './breadth.ts';
import { makefileIn } from './commands/makefile.ts';
import { parseScript } from './commands/shell.ts';
import type { Component } from './stacks/component.ts';
import { type Choice, type Site, type Step, stepsOf } from './steps.ts';

/** The tests, and the build that they need. With `isBare`, without whatever else their command does. */
export function usualTests(site: Site, component: Component, isBare: boolean): Choice | undefined {
  const { dir, manifest, tests, onlyTests } = component;
  const makefile = makefileIn(site.checkout, dir);
  const byMake = makefile && component.stack !== 'python' ? ['make test', 'make check'] : [];
  const own = isBare && onlyTests && tests.length > 0 ? [onlyTests] : tests;
  const found = (isBare || component.stack === 'node' ? [...own, ...byMake] : [...byMake, ...own])
    .map((command) => ({ command, steps: stepsOfText(site, command, dir) }))
    .filter(({ steps }) => steps.some((step) => testsOf(step, component).length > 0));
  const best = found.find(({ steps }) => !steps.some((step) => step.isExtract || isHeavy(step))) ?? found[0];
  if (!best) return undefined;
  const name = best.command.startsWith('make ') ? makefile : manifest;
  const steps = best.steps.flatMap((step) => (isBare ? withoutChecks(site, step) : step));
  return { source: dir === '.' ? name! : `${dir}/${name}`, steps: [...buildOf(site, component), ...steps] };
}

/** The builds and tests of a package script that also lints. */
function withoutChecks(site: Site, step: Step): Step[] {
  if (step.kind === 'check') return [];
  const rest = step.work.filter(({ tool }) => tool.kind !== 'check');
  if (rest.length === step.work.length) return [step];
  const parts = rest.map(({ call }) => stepsOf(site, call));
  return parts.every((steps) => steps.length > 0) ? parts.flat() : [step];
}

function buildOf(site: Site, { build, dir }: Component): Step[] {
  return stepsOfText(site, build ?? '', dir).filter(({ kind }) => kind === 'build');
}

export function usualChecks(site: Site, component: Component): Step[] {
  const checksIn = (command: string) =>
    stepsOfText(site, command, component.dir).filter((step) => step.kind === 'check' && step.component === component);
  const byMake = checksIn('make lint');
  return byMake.length > 0 ? byMake : component.checks.flatMap(checksIn);
}

function stepsOfText(site: Site, command: string, dir: string): Step[] {
  return parseScript(command, dir).flatMap((call) => stepsOf(site, call));
}
