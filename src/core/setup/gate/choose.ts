import { makefileIn } from './commands/makefile.ts';
import { parseScript } from './commands/shell.ts';
import { toolOf } from './commands/tools.ts';
import { lineOf, unwrap } from './commands/wrappers.ts';
import type { Component } from './stacks/component.ts';
import { type Site, type Step, stepsOf, type Work } from './steps.ts';
import type { Job } from './workflows/jobs.ts';

/** Tests that need a browser, a service or a long time. They count only where there are no others. */
const HEAVY = /e2e|end-to-end|integration|browser|playwright|cypress|smoke|acceptance|conformance|external|bench/i;
/** A run of only some of the tests. */
const NARROW: Record<string, RegExp> = {
  cargo:
    / (-p|--package|--test|--lib|--bins?|--doc|--benches|--examples?|--no-default-features|--manifest-path \w+\/\S+)( |=|$)|test [a-z]/,
  go: /^(?!.* \.\/\.\.\.( |$))| -(run|bench)\b/,
  jvm: / (-pl|--projects|-Dtest=\S+|--tests|:?[\w-]+:(test|check|build))( |$)/,
  python: / -k /,
};
/** A job that tries other versions of its dependencies, or other sources. */
const ALTERS =
  /^((npm|pnpm|yarn|bun|uv|poetry) (add|remove|up|update)|npm (i|install) (-\S+ )*[^- ]|(uv )?pip uninstall|sed -i|cargo update|docker)/;

export interface Choice {
  steps: Step[];
  source: string;
}

/** `full` has checks and tests, `tests` leaves out the checks, and `usual` also leaves out what CI does its own way. */
export type Level = 'full' | 'tests' | 'usual';

export interface ReadJob extends Job {
  steps: Step[];
}

/** The steps that prove each component. Undefined when no tests are found. */
export function choose(site: Site, jobs: ReadJob[], level: Level): Choice | undefined {
  const tested = site.components.flatMap((component) => {
    const choice = (level !== 'usual' && testsInCi(site, component, jobs)) || usualTests(site, component, level);
    return choice ? [{ component, ...choice }] : [];
  });
  const hasRoot = tested.some(({ component }) => component.dir === '.' && component.stack !== 'other');
  const known = tested.filter(({ component }) => component.stack !== 'other' || !hasRoot);
  const light = known.filter(({ steps }) => steps.some((step) => step.kind === 'test' && !isHeavy(step)));
  const chosen = light.length > 0 ? light : known;
  if (chosen.length === 0) return undefined;
  const builds = chosen.flatMap(({ steps }) => steps.filter(({ kind }) => kind === 'build'));
  const proofs = site.components.flatMap((component) => {
    const tests = chosen.find((each) => each.component === component)?.steps ?? [];
    const checks = level === 'full' ? checksOf(site, component, jobs, tests) : [];
    return [...checks, ...tests.filter(({ kind }) => kind !== 'build')];
  });
  return { steps: withoutRepeats([...builds, ...proofs]), source: chosen[0]!.source };
}

function testsInCi(site: Site, component: Component, jobs: ReadJob[]): Choice | undefined {
  const testsOf = ({ steps }: ReadJob) =>
    steps.filter((step) => !isHeavy(step) && workOn(step, component, 'test').some((work) => !isNarrow(work)));
  const job = jobs
    .filter((each) => testsOf(each).length > 0 && !HEAVY.test(each.name))
    .sort((a, b) => rank(a, testsOf(a)) - rank(b, testsOf(b)))[0];
  if (!job) return undefined;
  const usual = usualTests(site, component, 'full');
  const script = usual?.steps.filter(({ kind }) => kind === 'test') ?? [];
  const tests = testsOf(job).flatMap((step) => (isSameAs(step, script) ? script : step));
  // The other stacks' test commands build by themselves.
  const builds = job.steps
    .slice(0, /^(node|other)$/.test(component.stack) ? job.steps.indexOf(testsOf(job)[0]!) : 0)
    .filter((step) => step.kind === 'build' && step.component === component)
    .filter(({ isExtract, text }) => !isExtract || component.build || / run .*build/.test(text));
  return { source: job.source, steps: [...builds, ...tests] };
}

/** Lower is better: the job that a contributor would take for "the tests". */
function rank({ name, source, calls, isSpecial }: ReadJob, tests: Step[]): number {
  const isPlainName = (text: string) => /^(ci|main|build|unit|(unit.|run.)?tests?|test.suite)$/i.test(text);
  const faults = [
    [8, calls.some(({ words }) => ALTERS.test(lineOf(unwrap(words).words)))],
    [4, !tests.some(({ text, component }) => component.stack !== 'node' || /(npm|yarn|run) test$/.test(text))],
    [2, isSpecial],
    [2, !isPlainName(name)],
    [1, !isPlainName(source.replace(/.*\/|\.ya?ml$/g, ''))],
  ] as const;
  return faults.reduce((sum, [weight, isThere]) => sum + (isThere ? weight : 0), 0);
}

/** CI often calls the `test` script's own runner, only to add coverage. */
function isSameAs(step: Step, usual: Step[]): boolean {
  const runners = (steps: Step[]) =>
    [
      ...new Set(
        steps.flatMap(({ work }) => work.filter(({ tool }) => tool.kind === 'test').map(({ tool }) => tool.name)),
      ),
    ].join();
  const isVariant = /cov|-ci\b|^(\S+=\S+ )*(npx|bunx|pnpm exec|\w+ (vitest|jest))\b/.test(step.text);
  return step.component.stack === 'node' && isVariant && runners([step]) === runners(usual);
}

function usualTests(site: Site, component: Component, level: Level): Choice | undefined {
  const { dir, manifest, tests, onlyTests } = component;
  const makefile = makefileIn(site.checkout, dir);
  const byMake = makefile && component.stack !== 'python' ? ['make test', 'make check'] : [];
  const own = level === 'usual' && onlyTests && tests.length > 0 ? [onlyTests] : tests;
  const found = (level === 'usual' || component.stack === 'node' ? [...own, ...byMake] : [...byMake, ...own])
    .map((command) => ({ command, steps: stepsOfText(site, command, dir) }))
    .filter(({ steps }) => steps.some((step) => workOn(step, component, 'test').length > 0));
  const best = found.find(({ steps }) => !steps.some((step) => step.isExtract || isHeavy(step))) ?? found[0];
  if (!best) return undefined;
  const name = best.command.startsWith('make ') ? makefile : manifest;
  const steps = best.steps.flatMap((step) => (level === 'usual' ? withoutChecks(site, step) : step));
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

function checksOf(site: Site, component: Component, jobs: ReadJob[], tests: Step[]): Step[] {
  if (component.stack === 'other' && tests.length === 0) return [];
  const isCheck = (step: Step) => step.kind === 'check' && step.component === component && !isHeavy(step);
  const inCi = jobs
    .filter(({ calls }) => !calls.some(({ words }) => ALTERS.test(lineOf(unwrap(words).words))))
    .flatMap(({ steps }) => steps.filter(isCheck));
  if (inCi.length > 0 || tests.length === 0) return inCi;
  const checksIn = (command: string) => stepsOfText(site, command, component.dir).filter(isCheck);
  const byMake = checksIn('make lint');
  return byMake.length > 0 ? byMake : component.checks.flatMap(checksIn);
}

/** Leaves out each step whose work the others do. Of two that do the same, the first stays. */
function withoutRepeats(steps: Step[]): Step[] {
  const kept = [...steps];
  for (let at = kept.length - 1; at >= 0; at--) {
    const others = new Set(kept.flatMap(({ work }, index) => (index === at ? [] : work.map(identity))));
    if (kept[at]!.work.every((work) => others.has(identity(work)))) kept.splice(at, 1);
  }
  return kept;
}

/** A compiler's tools work on a whole component, so a second run with other options counts as a repeat. */
function identity({ call, component, tool }: Work): string {
  const line = lineOf(unwrap(call.words).words);
  const isWhole = /^(cargo|go|jvm)$/.test(component.stack) && toolOf(line).stack;
  if (isWhole) return `${component.dir} ${component.stack} ${tool.kind === 'test' ? '' : tool.name}`;
  return `${call.dir} ${component.stack === 'python' ? line.replace(/ -\S+/g, '') : line}`;
}

function stepsOfText(site: Site, command: string, dir: string): Step[] {
  return parseScript(command, dir).flatMap((call) => stepsOf(site, call));
}

function workOn({ work }: Step, component: Component, kind: Step['kind']): Work[] {
  return work.filter((each) => each.component === component && each.tool.kind === kind);
}

function isHeavy({ text, work }: Step): boolean {
  const withoutExclusions = text.replace(/(not |--(ignore|exclude|deselect|skip)[= ])\S+/g, '');
  const tests = work.filter(({ tool }) => tool.kind === 'test');
  return HEAVY.test(withoutExclusions) || (tests.length > 0 && tests.every(({ tool }) => HEAVY.test(tool.name)));
}

function isNarrow({ call, component }: Work): boolean {
  return call.standsAlone && (NARROW[component.stack]?.test(lineOf(unwrap(call.words).words)) ?? false);
}
