// How much of a component's tests a step runs.

import { unwrappedLineOf } from './commands/wrappers.ts';
import { isUnder } from './repo-files.ts';
import type { Component } from './stacks/component.ts';
import type { ComponentCall, GateStep } from './steps.ts';

/** Tests that need a browser, a service or a long time. A gate gets them only if the project has no other tests. */
export const HEAVY =
  /e2e|end-to-end|integration|browser|playwright|cypress|smoke|acceptance|conformance|external|bench|perf\b/i;
/** For each stack, the command lines that run only a few chosen tests. */
const NARROW: Record<string, RegExp> = {
  cargo:
    / (-p|--package|--test|--lib|--bins?|--doc|--benches|--examples?|--no-default-features|--manifest-path \w+\/\S+)( |=|$)|test [a-z]/,
  go: /^(?!.* \.\/\.\.\.( |$))| -(run|bench)\b/,
  jvm: / (-pl|--projects|-Dtest=\S+|--tests|:?[\w-]+:(test|check|build))( |$)/,
  python: / -k |\.py(::| |$)(?<!(manage|runtests)\.py ?)/,
  node: /^\S+ (.* )?(--filter|-F|--workspace|workspace|-w|-C|--cwd|--prefix)[ =](?!'?\*|\S*\/\*)/,
};

export function testsOf({ work }: GateStep, component: Component): ComponentCall[] {
  return work.filter((each) => each.component === component && each.tool.kind === 'test');
}

export function isHeavy({ text, work }: GateStep): boolean {
  const withoutExclusions = text.replace(/(not |--(ignore|exclude|deselect|skip)[= ])\S+/g, '');
  const tests = work.filter(({ tool }) => tool.kind === 'test');
  return HEAVY.test(withoutExclusions) || (tests.length > 0 && tests.every(({ tool }) => HEAVY.test(tool.name)));
}

/** Whether a step runs only some package or some case of a component's tests. */
export function isNarrow(step: GateStep, component: Component): boolean {
  const pattern = NARROW[component.stack];
  const matches = (words: string[]) => pattern?.test(unwrappedLineOf(words)) ?? false;
  if (step.dir !== component.dir && isUnder(step.dir, component.dir)) return true;
  if (component.stack === 'node') return step.dir === component.dir && matches(step.text.split(' '));
  return testsOf(step, component).every(({ call }) => call.standsAlone && matches(call.words));
}

/** Whether a step runs one suite of several, such as `test:api` or `tests/api`. */
export function isOneSuite({ text, component }: GateStep): boolean {
  if (component.stack === 'node') return !/(npm|yarn|run) test$/.test(text);
  return component.stack === 'python' && / [\w.]+\/\w/.test(text);
}
