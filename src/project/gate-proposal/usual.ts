// What a component's stack and Makefile run, without regard to CI.
import { isHeavy, testsOf } from './breadth.ts';
import { makefileIn } from './commands/makefile.ts';
import { parseScript } from './commands/shell.ts';
import type { Component } from './stacks/component.ts';
import { type ChosenSteps, type Codebase, type GateStep, stepsOf } from './steps.ts';

/** The test steps, and the build that they need. With `isBare`, linters in the test command are left out. */
export function usualTests(codebase: Codebase, component: Component, isBare: boolean): ChosenSteps | undefined {
  const { dir, manifest, tests, onlyTests } = component;
  const makefile = makefileIn(codebase.repo, dir);
  const byMake = makefile && component.stack !== 'python' ? ['make test', 'make check'] : [];
  const own = isBare && onlyTests && tests.length > 0 ? [onlyTests] : tests;
  const found = (isBare || component.stack === 'node' ? [...own, ...byMake] : [...byMake, ...own])
    .map((command) => ({ command, steps: stepsOfText(codebase, command, dir) }))
    .filter(({ steps }) => steps.some((step) => testsOf(step, component).length > 0));
  const best = found.find(({ steps }) => !steps.some((step) => step.isExtract || isHeavy(step))) ?? found[0];
  if (!best) return undefined;
  const name = best.command.startsWith('make ') ? makefile : manifest;
  const steps = best.steps.flatMap((step) => (isBare ? withoutChecks(codebase, step) : step));
  return { source: dir === '.' ? name! : `${dir}/${name}`, steps: [...buildOf(codebase, component), ...steps] };
}

/** The builds and tests of a package script that also lints. */
function withoutChecks(codebase: Codebase, step: GateStep): GateStep[] {
  if (step.kind === 'check') return [];
  const rest = step.work.filter(({ tool }) => tool.kind !== 'check');
  if (rest.length === step.work.length) return [step];
  const parts = rest.map(({ call }) => stepsOf(codebase, call));
  return parts.every((steps) => steps.length > 0) ? parts.flat() : [step];
}

function buildOf(codebase: Codebase, { build, dir }: Component): GateStep[] {
  return stepsOfText(codebase, build ?? '', dir).filter(({ kind }) => kind === 'build');
}

export function usualChecks(codebase: Codebase, component: Component): GateStep[] {
  const checksIn = (command: string) =>
    stepsOfText(codebase, command, component.dir).filter(
      (step) => step.kind === 'check' && step.component === component,
    );
  const byMake = checksIn('make lint');
  return byMake.length > 0 ? byMake : component.checks.flatMap(checksIn);
}

function stepsOfText(codebase: Codebase, command: string, dir: string): GateStep[] {
  return parseScript(command, dir).flatMap((call) => stepsOf(codebase, call));
}
