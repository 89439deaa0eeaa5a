// Writes a draft task from the template, and tells whether a draft has been filled in.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createFile, readText } from '../base/files.ts';
import { realPathInside, writablePath } from '../base/inside.ts';
import { withLock } from '../base/lock.ts';
import { TITLE } from '../base/markdown.ts';
import { CrewError } from '../protocol/errors.ts';
import { oneLine, plainText } from '../protocol/text.ts';
import { latestRevisions } from './ledger.ts';
import { findTask, type Repository, type Task, taskFiles } from './task.ts';
import { parseTaskFile } from './task-file.ts';
import template from './template.md';
import { idOf } from './terms.ts';

const MAX_SLUG_LENGTH = 40;

export const TEMPLATE_FILE = '.claude/crew/templates/task.md';
export const DEFAULT_TEMPLATE = `---\nid: NNN\nslug: short-name\nstatus: draft\nfiles:\n  - path/to/file\n---\n# Title\n\n${template}`;
const PLACEHOLDERS =
  /What is true afterwards that is not true now\.|One thing that can be checked|(?<=^files: )path\/to\/file$/gm;

export function slugOf(title: string): string {
  const words = title
    .slice(0, 200)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['task'];
  return words.join('-').slice(0, MAX_SLUG_LENGTH).replace(/-$/, '');
}

export function newSpec(
  repository: Repository,
  wanted: { title: string; files?: string[]; after?: string[]; body?: string; branch?: string; part?: Task['part'] },
): Promise<Task> {
  const { project, config } = repository;
  const title = oneLine(wanted.title, 200);
  if (!title) throw new CrewError('A spec needs a title.');
  const slug = slugOf(title);
  const after = (wanted.after ?? []).map((reference) => findTask(repository, reference).id);
  const body = wanted.body ?? draftBody(repository, title);
  const asEntry = (path: string) => (!path.endsWith('/') && isFolder(join(project.root, path)) ? `${path}/` : path);
  const quoted = (text: string) => {
    if (!text.includes('"')) return `"${text}"`;
    if (!text.includes("'")) return `'${text}'`;
    throw new CrewError(`A task's file cannot hold ${text}: it would need quotes, and has both kinds.`);
  };
  const value = (text: string) => (/^["'`]|(^|\s)#/.test(text) ? quoted(oneLine(text)) : oneLine(text));
  const item = (entry: string) => `\n  - ${value(entry)}`;

  return withLock(project.stateDir, 'spec', () => {
    const ids = [...taskFiles(repository).map(({ id }) => id), ...latestRevisions(project).keys()];
    const id = idOf(String(ids.reduce((highest, known) => Math.max(highest, Number(known)), 0) + 1));
    const fields = [
      `id: ${id}`,
      `slug: ${slug}`,
      'status: draft',
      `branch: ${value(wanted.branch ?? `${config.branchPrefix}${id}-${slug}`)}`,
      `files:${(wanted.files ?? []).map(asEntry).map(item).join('')}`,
    ];
    if (wanted.part) fields.push(`part: ${value(wanted.part.id)}`);
    if (wanted.part?.map) fields.push(`map: ${value(wanted.part.map)}`);
    if (after.length > 0) fields.push(`after:${after.map(item).join('')}`);
    createFile(
      writablePath(project.root, `${config.tasksDir}/${id}-${slug}.md`),
      `---\n${fields.join('\n')}\n---\n# ${title}\n\n${plainText(body).trim()}\n`,
    );
    return findTask(repository, id);
  });
}

export function specTemplate({ project }: Repository): string {
  // A repository could make the template a link to any file of the person's.
  const path = realPathInside(join(project.root, TEMPLATE_FILE), project.root);
  return (path && readText(path)) ?? DEFAULT_TEMPLATE;
}

/** A new draft below its title. Until more is written, the title is its goal and its definition of done. */
function draftBody(repository: Repository, title: string): string {
  return templateBody(repository).replace(PLACEHOLDERS, () => title);
}

/** Refuses a spec that still has the template's placeholders, which a worker would take for its task. */
export function requireFilledIn(task: Task): void {
  const { spec, files } = task.terms;
  const left = [spec, ...files.map((entry) => `files: ${entry}`)].join('\n').match(PLACEHOLDERS)?.[0];
  if (left) throw new CrewError(`${task.path} still has the template's "${left}". Put your own words in its place.`);
  const words = (text: string) => text.replace(/\s+/g, ' ').trim();
  const written = words(spec.replace(TITLE, ''));
  if (written && written === words(templateBody(task)))
    throw new CrewError(`${task.path} is still the bare template. Fill it in first.`);
}

function templateBody(repository: Repository): string {
  const text = specTemplate(repository);
  return (/^\s*---/.test(text) ? parseTaskFile(text).body : text).replace(TITLE, '');
}

/** A submodule does not count as a folder, because git treats it as a single path. */
export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory() && !existsSync(join(path, '.git'));
}
