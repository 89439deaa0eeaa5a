// Finds the jobs in GitHub's workflows that prove a change, one for each row of a matrix.

import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isObject } from '../../../base/json.ts';
import type { ShellCall } from '../commands/shell.ts';
import { type Fields, objectOf, type RepoFiles } from '../repo-files.ts';
import { interpolate, isTrue, mayRun } from './expression.ts';
import { callsOfSteps, inputsOf, MAX_NESTING, type WorkflowScope, within } from './steps.ts';

const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const OTHER_PURPOSE =
  /(^|[^a-z])(release|deploy\w*|publish\w*|nightly|docs?|documentation|pages|website|auto-?fix|bench\w*|perf|fuzz\w*|codeql|audit|downstream|ecosystem|miri|cross|wasm|examples?)([^a-z]|$)/i;
const PROVES = /(^|[^a-z])(ci|cicd|tests?)([^a-z]|$)/i;
const GITHUB = { ref_type: 'branch', workspace: '.', event: { pull_request: { labels: [] } } };
const EVENTS = { pull_request: 'refs/pull/1/merge', push: 'refs/heads/main', merge_group: 'refs/heads/queue' };

/** GitHub's own limit. */
const MAX_ROWS = 256;

/** A workflow's job, for one row of its matrix. */
export interface CiJob {
  source: string;
  name: string;
  calls: ShellCall[];
  /** The job has services or a container, or does not run for pull requests. */
  isSpecial: boolean;
}

/** The jobs that GitHub runs on Linux for an ordinary change, and that have to pass. */
export function workflowJobs(repo: RepoFiles): CiJob[] {
  const jobs = repo.files
    .filter((path) => WORKFLOW.test(path))
    .flatMap((path) => {
      const workflow = repo.readYaml('.', path);
      const names = [posix.basename(path), String(workflow.name ?? '')];
      if (names.some((name) => /auto-?fix|nightly/i.test(name) || (OTHER_PURPOSE.test(name) && !PROVES.test(name))))
        return [];
      return eventsOf(workflow.on).flatMap(([event, ref]) => {
        const github = { ...GITHUB, event_name: event, ref };
        const found = jobsOf(repo, path, { github, runner: { os: 'Linux' } }, 0);
        return found.map((job) => ({ ...job, isSpecial: job.isSpecial || !hasEvent(workflow.on, 'pull_request') }));
      });
    });
  return [...new Map(jobs.map((job) => [JSON.stringify(job), job])).values()];
}

function eventsOf(triggers: unknown): [event: string, ref: string][] {
  const push = objectOf(objectOf(triggers).push);
  const isOnlyTags = 'tags' in push && !('branches' in push || 'branches-ignore' in push);
  return Object.entries(EVENTS).filter(([event]) => hasEvent(triggers, event) && !(event === 'push' && isOnlyTags));
}

function hasEvent(triggers: unknown, event: string): boolean {
  return [triggers].flat().includes(event) || event in objectOf(triggers);
}

function jobsOf(repo: RepoFiles, source: string, context: Fields, depth: number): CiJob[] {
  const workflow = repo.readYaml('.', source);
  const start = { context, dir: '.', env: { CI: 'true', GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: '.' } };
  return Object.entries(objectOf(workflow.jobs)).flatMap(([name, value]) => {
    const job = objectOf(value);
    if ((OTHER_PURPOSE.test(name) && !/^(ci|test|build).(and|&)/i.test(name)) || job.environment) return [];
    return rowsOf(objectOf(job.strategy).matrix).flatMap((matrix): CiJob[] => {
      const scope = within(within({ ...start, context: { ...context, matrix } }, workflow), job);
      if (!isOrdinary(job, scope)) return [];
      const called = /^\.\/(.+)/.exec(String(job.uses))?.[1];
      if (called && depth < MAX_NESTING) {
        const declared = objectOf(objectOf(repo.readYaml('.', called).on).workflow_call).inputs;
        return jobsOf(repo, called, { ...context, inputs: inputsOf(declared, job.with, scope) }, depth + 1);
      }
      const isSpecial = Boolean(job.services || job.container);
      return [{ source, name, calls: callsOfSteps(repo, job.steps, scope), isSpecial }];
    });
  });
}

function isOrdinary(job: Fields, { context }: WorkflowScope): boolean {
  const runner = interpolate(JSON.stringify(job['runs-on']), context);
  const toolchains = [job.steps ?? []].flat().map((step) => {
    const { uses, with: inputs } = objectOf(step);
    const { toolchain, target, targets } = objectOf(inputs);
    return /toolchain/.test(String(uses)) ? interpolate([uses, toolchain, target, targets].join(' '), context) : '';
  });
  return (
    mayRun(job.if, context) &&
    !isTrue(job['continue-on-error'], context) &&
    !/windows|macos/i.test(runner) &&
    !toolchains.some((text) => /nightly|miri|wasm|-(unknown|linux)-(?!linux-gnu\b)/.test(text))
  );
}

/** The rows of a job's matrix, by GitHub's rules for `exclude` and `include`. No matrix gives one empty row. */
function rowsOf(matrix: unknown): unknown[] {
  if (typeof matrix === 'string') return ['$UNKNOWN'];
  const { include, exclude, ...axes } = objectOf(matrix);
  let rows: Fields[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [name, values] of Object.entries(axes)) {
    const choices = Array.isArray(values) ? values : ['$UNKNOWN'];
    rows = rows.flatMap((row) => choices.map((value) => ({ ...row, [name]: value }))).slice(0, MAX_ROWS);
  }
  const agrees = (row: Fields, entry: Fields, names: string[]) =>
    names.every((name) => isDeepStrictEqual(row[name], entry[name]));
  rows = rows.filter((row) => !entriesOf(exclude).some((entry) => agrees(row, entry, Object.keys(entry))));
  const added = entriesOf(include).filter((entry) => {
    const shared = Object.keys(entry).filter((name) => name in axes);
    const fitting = rows.filter((row) => agrees(row, entry, shared));
    for (const row of fitting) Object.assign(row, entry);
    return fitting.length === 0;
  });
  return rows.length + added.length > 0 ? [...rows, ...added] : [{}];
}

function entriesOf(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}
