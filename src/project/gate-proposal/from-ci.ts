// What the workflows run for a component.
import { isWithin } from '../../base/inside.ts';
import { unwrappedLineOf } from './commands/shell.ts';
import type { Component } from './stacks/component.ts';
import { type ChosenSteps, type Codebase, type GateStep, HEAVY, isHeavy, stepsOf, testsOf } from './steps.ts';
import type { CiJob } from './workflows/jobs.ts';

/** Commands with which a job changes its dependencies or sources, so that it no longer tests the plain checkout. */
const ALTERS_PROJECT =
  /^((npm|pnpm|yarn|bun|uv|poetry) (add|remove|up|update)|npm (i|install) (-\S+ )*[^- ]|(uv )?pip uninstall|sed -i|cargo update|docker)/;

/** For each stack, the command lines that run only a few chosen tests. */
const NARROW: Record<string, RegExp> = {
  cargo:
    / (-p|--package|--test|--lib|--bins?|--doc|--benches|--examples?|--no-default-features|--manifest-path \w+\/\S+)( |=|$)|test [a-z]/,
  go: /^(?!.* \.\/\.\.\.( |$))| -(run|bench)\b/,
  jvm: / (-pl|--projects|-Dtest=\S+|--tests|:?[\w-]+:(test|check|build))( |$)/,
  python: / -k |\.py(::| |$)(?<!(manage|runtests)\.py ?)/,
  node: /^\S+ (.* )?(--filter|-F|--workspace|workspace|-w|-C|--cwd|--prefix)[ =](?!'?\*|\S*\/\*)/,
};

export interface JobWithSteps extends CiJob {
  steps: GateStep[];
  altersProject: boolean;
}

export function withSteps(codebase: Codebase, jobs: CiJob[]): JobWithSteps[] {
  // The rows of a matrix have most of their calls in common.
  const known = new Map<string, GateStep[]>();
  return jobs.map((job) => ({
    ...job,
    altersProject: job.calls.some(({ words }) => ALTERS_PROJECT.test(unwrappedLineOf(words))),
    steps: job.calls.flatMap((call) => {
      const key = JSON.stringify(call);
      if (!known.has(key)) known.set(key, stepsOf(codebase, call));
      return known.get(key)!;
    }),
  }));
}

/** The tests of the best job, and the builds before them. `usual` is how the component is tested outside CI. */
export function testsInCi(component: Component, jobs: JobWithSteps[], usual: GateStep[]): ChosenSteps | undefined {
  const script = usual.filter(({ kind }) => kind === 'test');
  const ranked = jobs
    .map((job) => {
      const own = job.steps.filter(
        (step) => testsOf(step, component).length > 0 && !isHeavy(step) && !isNarrow(step, component),
      );
      const tests = own.flatMap((step) => (isVariantOf(script, step) ? script : step));
      return { job, tests, builds: buildsBefore(own[0], job) };
    })
    .filter(({ job, tests }) => tests.length > 0 && !HEAVY.test(job.name))
    .sort((a, b) => rank(a.job, a.tests) - rank(b.job, b.tests));
  const [best] = ranked;
  if (!best) return undefined;
  // CI may spread the suites over jobs, or over the rows of a matrix.
  const isSpread = best.tests.every(isOneSuite);
  const chosen = ranked.filter((each) => each === best || (isSpread && !each.job.altersProject && !each.job.isSpecial));
  return { source: best.job.source, steps: chosen.flatMap(({ builds, tests }) => [...builds, ...tests]) };
}

/** The lint and type checks of every job, and the builds before them. */
export function checksInCi(component: Component, jobs: JobWithSteps[]): GateStep[] {
  return jobs.flatMap((job) => {
    const checks = job.steps.filter((step) => step.kind === 'check' && step.component === component && !isHeavy(step));
    const firstTest = job.steps.findIndex(({ kind }) => kind === 'test');
    // A build after the tests makes a release package. The checks after that build are about the package.
    const isLate = (build: GateStep) => firstTest >= 0 && job.steps.indexOf(build) > firstTest;
    const steps = checks.map((check) => [...buildsBefore(check, job), check]);
    return job.altersProject ? [] : steps.filter((each) => !each.slice(0, -1).some(isLate)).flat();
  });
}

function buildsBefore(step: GateStep | undefined, { steps }: JobWithSteps): GateStep[] {
  // The test commands of the other stacks build the code themselves.
  if (!step || !/^(node|other)$/.test(step.component.stack)) return [];
  return steps
    .slice(0, steps.indexOf(step))
    .filter(({ kind, component }) => kind === 'build' && component === step.component)
    .filter(({ isExtract, component }) => !isExtract || component.build);
}

/** Lower is better: the job that a contributor would take for "the tests". */
function rank({ name, source, altersProject, isSpecial }: JobWithSteps, tests: GateStep[]): number {
  const isPlainName = (text: string) => /^(ci|main|build|unit|(unit.|run.)?tests?|test.suite)$/i.test(text);
  const faults = [
    [8, altersProject],
    [4, tests.every(isOneSuite)],
    [2, isSpecial],
    [2, !isPlainName(name)],
    [1, !isPlainName(source.replace(/.*\/|\.ya?ml$/g, ''))],
  ] as const;
  return faults.reduce((sum, [weight, isThere]) => sum + (isThere ? weight : 0), 0);
}

/** CI often calls the `test` script's own runner, only to add coverage. */
function isVariantOf(script: GateStep[], step: GateStep): boolean {
  const runnersOf = (each: GateStep) => testsOf(each, step.component).map(({ tool }) => tool.name);
  const isVariant = /cov|-ci\b|^(\S+=\S+ )*(npx|bunx|pnpm exec|\w+ (vitest|jest))\b/.test(step.text);
  const known = script.flatMap(runnersOf);
  return step.component.stack === 'node' && isVariant && runnersOf(step).every((name) => known.includes(name));
}

/** Whether a step runs only some package or some case of a component's tests. */
function isNarrow(step: GateStep, component: Component): boolean {
  const pattern = NARROW[component.stack];
  const matches = (words: string[]) => pattern?.test(unwrappedLineOf(words)) ?? false;
  if (step.dir !== component.dir && isWithin(step.dir, component.dir)) return true;
  if (component.stack === 'node') return step.dir === component.dir && matches(step.text.split(' '));
  return testsOf(step, component).every(({ call }) => call.standsAlone && matches(call.words));
}

/** Whether a step runs one suite of several, such as `test:api` or `tests/api`. */
function isOneSuite({ text, component }: GateStep): boolean {
  if (component.stack === 'node') return !/(npm|yarn|run) test$/.test(text);
  return component.stack === 'python' && / [\w.]+\/\w/.test(text);
}
