// Proposes the commands of a gate by reading the CI workflows, manifests and Makefiles of a repository.

import { posix } from 'node:path';
import { quote } from 'shlex';
import { isWithin } from '../../base/inside.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Config } from '../config/shape.ts';
import { choose, type GateLevel, usualTests } from './choose.ts';
import { withSteps } from './from-ci.ts';
import { RepoFiles } from './repo-files.ts';
import type { Component } from './stacks/component.ts';
import { findComponents, findSideComponents } from './stacks/find.ts';
import { type Codebase, type GateStep, isHeavy } from './steps.ts';
import { runsNoTests } from './testless.ts';
import { workflowJobs } from './workflows/jobs.ts';

export interface Proposal {
  prepare: string[];
  verify: string;
  /** The test commands of `verify`, for the trial with broken sources. Linters are left out: they would fail it too. */
  tests: string[];
  /** The file that the tests were taken from, such as `.github/workflows/ci.yml`. */
  source: string;
}

/** Up to three gates, best first, and none when no tests are found. No command of the repository is run. */
export function proposeGates(root: string, env: Environment): Proposal[] {
  const { repo, jobs, found } = survey(root, env);
  const propose = (environment: number, levels: GateLevel[]): Proposal[] => {
    const codebase = { repo, components: found.map((variants) => variants.at(environment)!) };
    const read = withSteps(codebase, jobs);
    const choices = levels.flatMap((level) => choose(codebase, read, level) ?? []);
    return choices.map(({ steps, source }) => ({
      ...render(codebase, steps),
      tests: testCommands(codebase, steps),
      source,
    }));
  };
  const all = found.some((variants) => variants.length > 1)
    ? [...propose(0, ['full', 'tests']), ...propose(-1, ['full', 'bare'])]
    : propose(0, ['full', 'tests', 'bare']);
  const distinct = all.filter(({ verify }, at) => all.findIndex((other) => other.verify === verify) === at);
  // The last proposal is always kept: it is the simplest, and the most likely to pass.
  return distinct.filter((_, at) => at < 2 || at === distinct.length - 1);
}

/** A check for each tested component that the gates leave out. A check has its own install, since few tasks need it. */
export function proposeChecks(root: string, env: Environment): Config['checks'] {
  const { repo, ci, found } = survey(root, env);
  const main = found.map((variants) => variants[0]!);
  return findSideComponents({ repo, env, ci }, main).flatMap((component) => {
    const codebase = { repo, components: [component, main.at(-1)!] };
    const steps = usualTests(codebase, component, false)?.steps;
    if (!steps || steps.some(isHeavy)) return [];
    const { prepare, verify } = render(codebase, steps);
    return { paths: [`${component.dir}/`], command: [...prepare, verify].join(' && ') };
  });
}

/** If the configured gate runs no tests and a better gate is known, a sentence that says so. */
export function gateFlawOf(root: string, env: Environment, config: Config): string | undefined {
  const better = runsNoTests(new RepoFiles(root), config) ? proposeGates(root, env)[0]?.verify : undefined;
  return better && `verify runs none of the project's tests. This would: ${better}`;
}

function survey(root: string, env: Environment) {
  const repo = new RepoFiles(root);
  const jobs = workflowJobs(repo);
  const calls = jobs.flatMap((job) => job.calls);
  const ci = calls.map(({ words }) => words.join(' ')).join('\n');
  const dirsInCi = calls.map(({ dir }) => dir);
  return { repo, jobs, ci, found: findComponents({ repo, env, ci }, dirsInCi) };
}

/** Turns steps into the shell commands of a gate, which start at the root of a worktree. */
function render({ components }: Codebase, steps: GateStep[]): { prepare: string[]; verify: string } {
  const groups: [Component, GateStep[]][] = [];
  for (const step of steps) {
    const home = isWithin(step.dir, step.component.dir) ? step.component : components.at(-1)!;
    if (groups.at(-1)?.[0] === home) groups.at(-1)![1].push(step);
    else groups.push([home, [step]]);
  }
  const verify = groups.map(([{ dir, setup = [] }, own]) => {
    const commands = own.map((step) => inFolder(posix.relative(`/${dir}`, `/${step.dir}`) || '.', step.text));
    const text = [...setup, ...commands].join(' && ');
    return dir === '.' && setup.length > 0 && groups.length > 1 ? `(${text})` : inFolder(dir, text);
  });

  const used = steps.flatMap(({ work }) => work.map(({ component }) => component));
  // A script at the root may need the root's packages, even if all its tests are in other folders.
  const mayUseRoot = steps.some(({ dir, component }) => dir === '.' && /^(node|other)$/.test(component.stack));
  const needed = components.filter(
    (each) => used.includes(each) || (mayUseRoot && each.dir === '.' && each.stack === 'node'),
  );
  return {
    prepare: needed.flatMap(({ dir, prepare }) => prepare.map((command) => inFolder(dir, command))),
    verify: verify.join(' && '),
  };
}

/** One command for each component that has tests. */
function testCommands(codebase: Codebase, steps: GateStep[]): string[] {
  return codebase.components
    .map((component) => steps.filter((step) => step.component === component && step.kind !== 'check'))
    .filter((own) => own.some(({ kind }) => kind === 'test'))
    .map((own) => render(codebase, own).verify);
}

function inFolder(dir: string, command: string): string {
  return dir === '.' ? command : `(cd ${quote(dir.replace(/^-/, './-'))} && ${command})`;
}
