// Finds and loads tasks. A task is its Markdown file together with its record in the ledger.

import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namesIn } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { readConfig } from '../project/config/config.ts';
import type { Config } from '../project/config/shape.ts';
import type { Project } from '../project/project.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { type TaskRecord, type Terms, workerName } from '../protocol/tasks.ts';
import { oneLine, sentence } from '../protocol/text.ts';
import { latestRevisions, readRecord } from './ledger.ts';
import { idOf, readTerms } from './terms.ts';

/** Where pipelines keep their documents, in the main checkout. */
export const PIPELINE_DIR = '.claude/pipeline';
const FILE_NAME = /^(\d{3,})-(.+)\.md$/i;
const NO_LEDGER = {
  version: 1,
  revision: 0,
  event: '',
  by: '',
  at: '',
  gateFailures: 0,
  rounds: 0,
  extraRounds: 0,
} as const;

export interface Repository {
  project: Project;
  config: Config;
}

export interface Task extends Repository {
  id: string;
  /** The main checkout's file. */
  path: string;
  /** The approved terms, or else the present ones. */
  terms: Terms;
  /** The terms that the main checkout's file and configuration state now. Undefined when the file is gone or broken. */
  proposed: Terms | undefined;
  /** Revision 0 for a task that has no ledger yet. */
  record: TaskRecord;
  session: string | null;
  /** The member that wrote the spec, and hears how the task goes. */
  author?: string;
  /** The part of a plan that it builds, and that part's map. A reference only, and so not among the terms. */
  part?: { id: string; map?: string };
}

export function openRepository(project: Project): Repository {
  return { project, config: readConfig(project) };
}

/** What crew itself writes in the main checkout. */
export function isBookkeeping({ tasksDir, log }: Config, path: string): boolean {
  return path === log || [tasksDir, PIPELINE_DIR].some((dir) => path.startsWith(`${dir}/`));
}

export const workerOf = ({ id, record }: Task): string => record.worker ?? workerName(id);

/** The task that an id, a slug or a path means. Only that one is read. */
export function findTask(repository: Repository, reference: string): Task {
  const files = taskFiles(repository);
  const name = basename(reference).replace(/\.md$/i, '').toLowerCase();
  const digits = /^(\d+)(-|$)/.exec(name)?.[1];
  const bySlug = files.filter(({ slug }) => slug.toLowerCase() === name);
  if (bySlug.length > 1)
    throw new CrewError(`"${name}" could be task ${bySlug.map(({ id }) => id).join(' or ')}. Give its number.`);
  const id = bySlug[0]?.id ?? (digits && idOf(digits));
  const own = files.filter((file) => file.id === id);
  const record = id ? readRecord(repository.project, id) : undefined;
  if (own.length > 0 || record) return loadTask(repository, own, record);
  const slugs = files.map(({ slug }) => slug);
  throw new CrewError(`There is no task "${oneLine(reference, 80)}".${didYouMean(name, slugs)} See crew board.`);
}

/** The task as it is now. Another process may have changed it since it was read. */
export const reload = (task: Task): Task => findTask(task, task.id);

/** Does the work on the task as it is now, while no other process takes the same step for it. */
export function withTaskLock<T>(task: Task, step: string, work: (latest: Task) => T | Promise<T>): Promise<T> {
  return withLock(task.project.stateDir, `${step}-${task.id}`, () => work(reload(task)));
}

/** A task that has not been read yet. */
export interface Listing {
  id: string;
  /** Changes whenever the task's file or ledger does. */
  state(): string;
  load(): Task;
}

export function listingsOf(repository: Repository): Listing[] {
  const { project, config } = repository;
  const revisions = latestRevisions(project);
  const byId = new Map<string, TaskFileName[]>([...revisions.keys()].map((id) => [id, []]));
  for (const file of taskFiles(repository)) if (!byId.get(file.id)?.push(file)) byId.set(file.id, [file]);
  const dir = join(project.root, config.tasksDir);
  const listings = Array.from(byId, ([id, files]) => {
    const revision = revisions.get(id) ?? 0;
    return {
      id,
      state: () => files.reduce((state, { name }) => `${state} ${stateOfFile(dir, name)}`, String(revision)),
      load: () => loadTask(repository, files, readRecord(project, id, revision)),
    };
  });
  return listings.sort((a, b) => Number(a.id) - Number(b.id));
}

/** Every task, by id. A task that cannot be read is listed in `faults`, and does not hide the others. */
export function listTasks(repository: Repository): { tasks: Task[]; faults: string[] } {
  const { found, faults } = readEach(listingsOf(repository), ({ load }) => load());
  return { tasks: found, faults };
}

export function readEach<T>(listings: Listing[], read: (listing: Listing) => T): { found: T[]; faults: string[] } {
  const found: T[] = [];
  const faults: string[] = [];
  for (const listing of listings) {
    try {
      found.push(read(listing));
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  return { found, faults };
}

interface TaskFileName {
  id: string;
  slug: string;
  name: string;
}

export function taskFiles({ project, config }: Repository): TaskFileName[] {
  return namesIn(join(project.root, config.tasksDir)).flatMap((name) => {
    const match = FILE_NAME.exec(name);
    return match ? { id: idOf(match[1]!), slug: match[2]!, name } : [];
  });
}

function stateOfFile(dir: string, name: string): string {
  const { size, ctimeMs = 0 } = statSync(`${dir}/${name}`, { throwIfNoEntry: false }) ?? {};
  // A second change within one tick of the file system's clock would look like the first.
  const isFresh = Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? 2000 : 20);
  return isFresh ? String(Math.random()) : `${name} ${size} ${Math.trunc(ctimeMs)}`;
}

function loadTask({ project, config }: Repository, files: TaskFileName[], known: TaskRecord | undefined): Task {
  // A second file with a known task's number does not take that task over.
  const [file, twin] = known ? files.filter(({ slug }) => files.length === 1 || slug === known.slug) : files;
  const id = known?.id ?? file!.id;
  const name = file?.name ?? `${id}-${known!.slug}.md`;
  const path = `${project.root}/${config.tasksDir}/${name}`;
  if (twin) throw new CrewError(`${path} and ${twin.name} have the same number. Renumber one of them.`);
  let stated: ReturnType<typeof readTerms> | undefined;
  try {
    stated = readTerms(path, name, config);
  } catch (error) {
    if (!known?.approved) throw new CrewError(`${path}: ${sentence(messageOf(error))}`);
  }
  const record = known ?? { ...NO_LEDGER, id, slug: file!.slug, status: stated!.status };
  return {
    project,
    config,
    id,
    path,
    record,
    terms: record.approved ?? stated!.terms,
    proposed: stated?.terms,
    session: stated?.session ?? null,
    author: stated?.author,
    part: stated?.part,
  };
}
