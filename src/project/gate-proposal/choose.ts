// Chooses the steps of a gate: those that CI runs, or else those that are usual for each component's stack.

import { makefileIn } from './commands/makefile.ts';
import { parseScript, unwrappedLineOf } from './commands/shell.ts';
import { toolOf } from './commands/tools.ts';
import { checksInCi, type JobWithSteps, testsInCi } from './from-ci.ts';
import type { Component } from './stacks/component.ts';
import {
  type ChosenSteps,
  type Codebase,
  type ComponentCall,
  type GateStep,
  isHeavy,
  stepsOf,
  testsOf,
} from './steps.ts';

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

function usualChecks(codebase: Codebase, component: Component): GateStep[] {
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
