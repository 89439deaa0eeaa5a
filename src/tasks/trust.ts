// A repository's configuration can name commands, and a folder outside the repository for worktrees. If someone else
// wrote the configuration, crew uses these only once the person trusts them.

import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../base/attempt.ts';
import { tryGit } from '../base/git.ts';
import { isInWorkingTree, resolveLinks } from '../base/inside.ts';
import { parseLooseJson } from '../base/json.ts';
import { Stored } from '../base/stored.ts';
import { CONFIG_FILE, checkConfig } from '../project/config/config.ts';
import type { Config } from '../project/config/shape.ts';
import { findCheckout, type Project } from '../project/project.ts';
import { entriesOf } from '../project/sandbox/access.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Terms } from '../protocol/tasks.ts';
import { oneLine } from '../protocol/text.ts';
import { latestRevisions, readRecord } from './ledger.ts';
import type { Repository } from './task.ts';

/** Matches a plain commit in the reflog. An amended commit or a merge may hold the work of someone else. */
const OWN_COMMIT = /^(\w+) commit(?: \(initial\))?:/gm;

/** A command or a folder that the configuration names under `key`. */
interface TrustItem {
  key: string;
  value: string;
}

const texts = z.array(z.string());
const answersSchema = z.object({
  accepted: texts,
  /** What `init` or an agent put in the configuration without the person's yes. */
  unseen: z.optional(texts),
  /** The `verify` commands that passed in `init`'s trial although every source file was broken on purpose. */
  blind: z.optional(texts),
});

export const SANDBOX_OFF = 'no sandbox';
export const sandboxItem = (entry: string): string => `access to ${entry}`;

export function untrustedItems(repository: Repository): TrustItem[] {
  return trustItemsOf(repository).filter(({ value }) => !isTrusted(repository.project, value));
}

export function trustItemsOf(repository: Repository): TrustItem[] {
  const { config } = repository;
  const byKey = {
    prepare: config.prepare,
    verify: [config.verify],
    checks: config.checks.map(({ command }) => command),
    quickVerify: [config.quickVerify],
    deploy: [config.deploy?.command],
    preCommit: config.preCommit.map(toolLine),
    worktreeDir: [unusualFolder(repository)],
    sandbox: config.sandbox ? entriesOf(config.sandbox).map(sandboxItem) : [SANDBOX_OFF],
  };
  return Object.entries(byKey).flatMap(([key, values]) => values.flatMap((value) => (value ? { key, value } : [])));
}

export function accept(project: Project, values: string[]): void {
  change(project, 'accepted', (known) => [...known, ...values]);
}

export function markUnseen(project: Project, values: string[]): void {
  change(project, 'unseen', (known) => [...known, ...values]);
}

export function markGateBlind(project: Project, verify: string, isSo: boolean): void {
  change(project, 'blind', (known) => (isSo ? [...known, verify] : known.filter((each) => each !== verify)));
}

export function isBlind(project: Project, verify: string): boolean {
  return answersFile(project).value.blind?.includes(verify) ?? false;
}

function change(project: Project, kind: 'accepted' | 'unseen' | 'blind', edit: (known: string[]) => string[]): void {
  const file = answersFile(project);
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  file.save({ ...file.value, [kind]: [...new Set(edit(file.value[kind] ?? []))] });
}

/**
 * A value is trusted through `crew accept` or `init`, through a task that the person approved, or because the person
 * wrote the configuration.
 */
export function isTrusted(project: Project, value: string): boolean {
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
  return Boolean(config && trustItemsOf({ project, config }).some((item) => item.value === value));
}

export function requireTrusted(project: Project, values: string[]): void {
  const open = values.find((value) => !isTrusted(project, value));
  if (open !== undefined) throw new CrewError(describeUntrusted(open), 'failed');
}

export function describeUntrusted(value: string): string {
  return `${CONFIG_FILE} asks for \`${oneLine(value, 120)}\`, which is not trusted yet. To see it and trust it: crew accept`;
}

/** Call before making a checkout. In the wrong folder, the checkout's files would be another program's settings. */
export function requireTrustedFolder(repository: Repository): void {
  const place = unusualFolder(repository);
  if (place) requireTrusted(repository.project, [place]);
}

/** Identifies a pre-commit tool. JSON keeps the arguments apart, so that two different tools never give the same text. */
export function toolLine({ tool, args }: Config['preCommit'][number]): string {
  return JSON.stringify([tool, ...args]);
}

export function commandsOf(terms: Terms | undefined): string[] {
  if (!terms) return [];
  const { prepare, verify, checks = [], deploy } = terms;
  return [...prepare, verify, ...checks.map(({ command }) => command), deploy ?? ''].filter(Boolean);
}

/** Where worktrees really go, unless that is beside the repository or among its files. */
function unusualFolder({ project: { root }, config }: Repository): string | undefined {
  const place = resolveLinks(resolve(root, config.worktreeDir));
  return place === dirname(root) || isInWorkingTree(place, root) ? undefined : `worktrees in ${place}`;
}

function answersFile({ stateDir }: Project) {
  return new Stored(join(stateDir, 'accepted.json'), answersSchema, { accepted: [] }, { isFlat: true });
}

/**
 * Whether every commit that changed `file` (or, by default, any file) was made in the main checkout, and did not come
 * from a clone or a pull. The evidence is git's reflog, which is never cloned. In doubt the answer is no.
 */
export function wasWrittenHere({ root }: Project, file?: string): boolean {
  const path = file && join(root, file);
  // A file behind a link or in a submodule has its history under another name.
  if (path && (resolveLinks(path) !== path || findCheckout(dirname(path))?.dir !== root)) return false;
  // macOS also opens a file whose committed name has different letter case.
  const changes = tryGit(root, ['rev-list', 'HEAD', '--', file ? `:(icase)${file}` : '.'], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  const reflog = tryGit(root, ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--']);
  const own = new Set([...reflog.out.matchAll(OWN_COMMIT)].map(([, commit]) => commit));
  return changes.ok && changes.out.split('\n').every((commit) => !commit || own.has(commit));
}
