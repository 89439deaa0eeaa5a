// A repository's configuration can name commands, and a place outside it. None counts until the person has seen it.
import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CrewError } from '../../protocol/errors.ts';
import type { Terms } from '../../protocol/tasks.ts';
import { oneLine } from '../../protocol/text.ts';
import { readText, replaceFile } from '../files.ts';
import { isAmongFiles, resolveLinks } from '../ownership.ts';
import type { Project } from '../project.ts';
import { latestRevisions, readRecord } from '../tasks/ledger.ts';
import type { Repository } from '../tasks/task.ts';
import { CONFIG_FILE } from './config.ts';
import type { Config } from './shape.ts';

const FILE = 'accepted.json';

/** What the configuration asks for under one of its keys. */
export interface Demand {
  key: string;
  value: string;
}

/** All that the person has yet to accept. */
export function openDemands(repository: Repository): Demand[] {
  const { project, config } = repository;
  const byKey = {
    prepare: config.prepare,
    verify: [config.verify],
    checks: config.checks.map(({ command }) => command),
    quickVerify: [config.quickVerify],
    deploy: [config.deploy?.command],
    preCommit: config.preCommit.map(toolLine),
    worktreeDir: [unusualPlace(repository)],
  };
  const all = Object.entries(byKey).flatMap(([key, values]) =>
    values.flatMap((value) => (value ? { key, value } : [])),
  );
  return all.filter(({ value }) => !isAccepted(project, value));
}

export function accept(project: Project, values: string[]): void {
  const accepted = [...acceptedIn(project), ...values];
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  replaceFile(join(project.stateDir, FILE), JSON.stringify({ version: 1, accepted }), { flush: true });
}

/** By `crew accept`, or with any task that the person approved. */
export function isAccepted(project: Project, value: string): boolean {
  const cameWithTask = ([id, revision]: [string, number]) =>
    commandsOf(readRecord(project, id, revision)?.approved).includes(value);
  return acceptedIn(project).includes(value) || [...latestRevisions(project)].reverse().some(cameWithTask);
}

export function requireAccepted(project: Project, values: string[]): void {
  const open = values.find((value) => !isAccepted(project, value));
  if (open !== undefined) throw new CrewError(describeUnaccepted(open), 'failed');
}

export function describeUnaccepted(value: string): string {
  return `${CONFIG_FILE} asks for \`${oneLine(value, 120)}\`, which the person has not accepted. They see it with: crew accept`;
}

/** Before a checkout is made. In the wrong folder, its files would be another program's settings. */
export function requireAcceptedPlace(repository: Repository): void {
  const place = unusualPlace(repository);
  if (place) requireAccepted(repository.project, [place]);
}

/** As a list, so that no two tools have the same line. */
export function toolLine({ tool, args }: Config['preCommit'][number]): string {
  return JSON.stringify([tool, ...args]);
}

export function commandsOf(terms: Terms | undefined): string[] {
  if (!terms) return [];
  const { prepare, verify, checks = [], deploy } = terms;
  return [...prepare, verify, ...checks.map(({ command }) => command), deploy ?? ''].filter(Boolean);
}

/** Where worktrees really go, unless that is beside the repository or among its files. */
function unusualPlace({ project: { root }, config }: Repository): string | undefined {
  const place = resolveLinks(resolve(root, config.worktreeDir));
  return place === dirname(root) || isAmongFiles(place, root) ? undefined : `worktrees in ${place}`;
}

function acceptedIn({ stateDir }: Project): string[] {
  const text = readText(join(stateDir, FILE));
  try {
    return [...JSON.parse(text ?? '').accepted];
  } catch {
    // Missing or damaged: the person is asked again.
    return [];
  }
}
