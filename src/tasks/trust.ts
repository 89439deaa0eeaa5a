// A repository's configuration can name commands, and a place outside it. Someone else's count only once the person has seen them.

import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../base/attempt.ts';
import { tryGit } from '../base/git.ts';
import { isAmongFiles, resolveLinks } from '../base/inside.ts';
import { parseLooseJson } from '../base/json.ts';
import { Stored } from '../base/stored.ts';
import { CONFIG_FILE, checkConfig } from '../project/config/config.ts';
import { wasWrittenHere } from '../project/config/origin.ts';
import type { Config } from '../project/config/shape.ts';
import type { Project } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Terms } from '../protocol/tasks.ts';
import { escapeControls, oneLine } from '../protocol/text.ts';
import { latestRevisions, readRecord } from './ledger.ts';
import type { Repository } from './task.ts';

/** What the configuration asks for under one of its keys. */
export interface Demand {
  key: string;
  value: string;
}

const texts = z.array(z.string());
const answersSchema = z.object({
  accepted: texts,
  /** What `init` or an agent put in the configuration without the person's yes. */
  unseen: z.optional(texts),
  /** The `verify` commands that passed in `init`'s trial although the sources were spoilt. */
  blind: z.optional(texts),
});

/** All that the person has yet to accept. */
export function openDemands(repository: Repository): Demand[] {
  return demandsOf(repository).filter(({ value }) => !isAccepted(repository.project, value));
}

export function demandsOf(repository: Repository): Demand[] {
  const { config } = repository;
  const byKey = {
    prepare: config.prepare,
    verify: [config.verify],
    checks: config.checks.map(({ command }) => command),
    quickVerify: [config.quickVerify],
    deploy: [config.deploy?.command],
    preCommit: config.preCommit.map(toolLine),
    worktreeDir: [unusualPlace(repository)],
  };
  return Object.entries(byKey).flatMap(([key, values]) => values.flatMap((value) => (value ? { key, value } : [])));
}

/** Each value whole and on one line, so that no part of it can hide. */
export function listDemands(demands: Demand[]): string {
  return demands
    .map(({ key, value }) => `  ${key.padEnd(13)}${escapeControls(value).replaceAll('\n', '\\n')}\n`)
    .join('');
}

export function accept(project: Project, values: string[]): void {
  change(project, 'accepted', (known) => [...known, ...values]);
}

export function markUnseen(project: Project, values: string[]): void {
  change(project, 'unseen', (known) => [...known, ...values]);
}

export function markBlind(project: Project, verify: string, isSo: boolean): void {
  change(project, 'blind', (known) => (isSo ? [...known, verify] : known.filter((each) => each !== verify)));
}

export function isBlind(project: Project, verify: string): boolean {
  return answersFile(project).value.blind?.includes(verify) ?? false;
}

function change(
  project: Project,
  kind: keyof z.infer<typeof answersSchema>,
  edit: (known: string[]) => string[],
): void {
  const file = answersFile(project);
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  file.save({ ...file.value, [kind]: [...new Set(edit(file.value[kind] ?? []))] });
}

/** By `crew accept` or `init`, with any task that the person approved, or because the configuration is their own. */
export function isAccepted(project: Project, value: string): boolean {
  const cameWithTask = ([id, revision]: [string, number]) =>
    commandsOf(readRecord(project, id, revision)?.approved).includes(value);
  const { accepted, unseen = [] } = answersFile(project).value;
  if (accepted.includes(value) || [...latestRevisions(project)].reverse().some(cameWithTask)) return true;
  return !unseen.includes(value) && isCommitted(project, value) && wasWrittenHere(project, CONFIG_FILE);
}

/** Any agent in the main checkout could have made an edit that is not committed. */
function isCommitted(project: Project, value: string): boolean {
  const { out } = tryGit(project.root, ['cat-file', 'blob', `HEAD:${CONFIG_FILE}`]);
  const config = attempt(() => checkConfig(parseLooseJson(out.replace(/^\ufeff/, '')) ?? {}).config);
  return Boolean(config && demandsOf({ project, config }).some((demand) => demand.value === value));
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

function answersFile({ stateDir }: Project) {
  return new Stored(join(stateDir, 'accepted.json'), answersSchema, { accepted: [] }, { isFlat: true });
}
