import type { Environment } from '../../protocol/wire.ts';
import type { Config } from '../config/shape.ts';
import { isHeavy } from './breadth.ts';
import { Checkout } from './checkout.ts';
import { choose, type Level } from './choose.ts';
import { readJobs } from './from-ci.ts';
import { render, testCommands } from './render.ts';
import { findComponents, findSideComponents } from './stacks/find.ts';
import { usualTests } from './usual.ts';
import { workflowJobs } from './workflows/jobs.ts';

export interface Proposal {
  prepare: string[];
  verify: string;
  /** The part of `verify` that tests each stack, without the linters, which would notice spoilt sources too. */
  tests: string[];
  /** The file that the tests were taken from, such as `.github/workflows/ci.yml`. */
  source: string;
}

/** Up to three gates, best first, and none when no tests are found. It runs nothing of the repository's. */
export function proposeGates(root: string, env: Environment): Proposal[] {
  const { checkout, jobs, found } = survey(root, env);
  const propose = (environment: number, levels: Level[]): Proposal[] => {
    const site = { checkout, components: found.map((ways) => ways.at(environment)!) };
    const read = readJobs(site, jobs);
    const choices = levels.flatMap((level) => choose(site, read, level) ?? []);
    return choices.map(({ steps, source }) => ({ ...render(site, steps), tests: testCommands(site, steps), source }));
  };
  const all = found.some((ways) => ways.length > 1)
    ? [...propose(0, ['full', 'tests']), ...propose(-1, ['full', 'bare'])]
    : propose(0, ['full', 'tests', 'bare']);
  const distinct = all.filter(({ verify }, at) => all.findIndex((other) => other.verify === verify) === at);
  // The last is the plainest, and the likeliest to pass.
  return distinct.filter((_, at) => at < 2 || at === distinct.length - 1);
}

/** A check for each tested component that the gates leave out. Each installs for itself, as most tasks will not need it. */
export function proposeChecks(root: string, env: Environment): Config['checks'] {
  const { checkout, ci, found } = survey(root, env);
  const main = found.map((ways) => ways[0]!);
  return findSideComponents({ checkout, env, ci }, main).flatMap((component) => {
    const site = { checkout, components: [component, main.at(-1)!] };
    const steps = usualTests(site, component, false)?.steps;
    if (!steps || steps.some(isHeavy)) return [];
    const { prepare, verify } = render(site, steps);
    return { paths: [`${component.dir}/`], command: [...prepare, verify].join(' && ') };
  });
}

function survey(root: string, env: Environment) {
  const checkout = new Checkout(root);
  const jobs = workflowJobs(checkout);
  const calls = jobs.flatMap((job) => job.calls);
  const ci = calls.map(({ words }) => words.join(' ')).join('\n');
  const dirsInCi = calls.map(({ dir }) => dir);
  return { checkout, jobs, ci, found: findComponents({ checkout, env, ci }, dirsInCi) };
}
