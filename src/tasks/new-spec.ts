// Writes a draft task from the template, rewrites one, and tells whether a draft has been filled in.
import { existsSync, lstatSync, mkdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createFile, readText, replaceFile } from '../base/files.ts';
import { splitFrontmatter } from '../base/frontmatter.ts';
import { realPathInside, writablePath } from '../base/inside.ts';
import { withLock } from '../base/lock.ts';
import { TITLE } from '../base/markdown.ts';
import { CrewError } from '../protocol/errors.ts';
import { oneLine, plainText } from '../protocol/text.ts';
import { latestRevisions } from './ledger.ts';
import { findTask, type Repository, reload, type Task, taskFiles } from './task.ts';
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

interface Wanted {
  title: string;
  files?: string[];
  after?: string[];
  body?: string;
  /** The member that writes it. */
  author?: string;
}

export function newSpec(
  repository: Repository,
  wanted: Wanted & { branch?: string; part?: Task['part'] },
): Promise<Task> {
  const { project, config } = repository;
  const title = titleOf(wanted);
  const slug = slugOf(title);
  const { files = '', after } = listsOf(repository, wanted);
  const body = wanted.body ?? draftBody(repository, title);

  return withLock(project.stateDir, 'spec', () => {
    const ids = [...taskFiles(repository).map(({ id }) => id), ...latestRevisions(project).keys()];
    const id = idOf(String(ids.reduce((highest, known) => Math.max(highest, Number(known)), 0) + 1));
    const fields = [
      `id: ${id}`,
      `slug: ${slug}`,
      'status: draft',
      `branch: ${value(wanted.branch ?? `${config.branchPrefix}${id}-${slug}`)}`,
      `files:${files}`,
    ];
    if (wanted.part) fields.push(`part: ${value(wanted.part.id)}`);
    if (wanted.part?.map) fields.push(`map: ${value(wanted.part.map)}`);
    if (after) fields.push(`after:${after}`);
    if (wanted.author) fields.push(`author: ${value(wanted.author)}`);
    createFile(
      writablePath(project.root, `${config.tasksDir}/${id}-${slug}.md`),
      `---\n${fields.join('\n')}\n---\n${specText(title, body)}`,
    );
    return findTask(repository, id);
  });
}

/** Changes a draft for a member that may write no file. Its other keys stay, and so does what is not given. */
export function rewriteSpec(found: Task, wanted: Wanted): Promise<Task> {
  const { project, config, id, path } = found;
  const title = titleOf(wanted);
  const changes = { ...listsOf(found, wanted), author: wanted.author && ` ${value(wanted.author)}` };
  return withLock(project.stateDir, 'spec', () => {
    const { record, proposed } = reload(found);
    if (record.status !== 'draft')
      throw new CrewError(`Task ${id} is ${record.status}. Only a draft can be rewritten.`, 'failed');
    const target = join(writablePath(project.root, config.tasksDir), basename(path));
    // A repository could make a draft a link to another file.
    const before = lstatSync(target, { throwIfNoEntry: false })?.isFile() ? readText(target) : undefined;
    const block = before && splitFrontmatter(before)?.block.replace(/\r\n?/g, '\n');
    if (!block || !proposed) throw new CrewError(`${path} is gone, is a link or cannot be read. Write a new spec.`);
    let fields = block;
    for (const [key, text] of Object.entries(changes))
      if (text !== undefined) fields = `${withoutKey(fields, key)}${key}:${text}\n`;
    // The person may have edited the draft, and it is in no commit.
    mkdirSync(join(project.stateDir, 'drafts'), { recursive: true, mode: 0o700 });
    replaceFile(join(project.stateDir, 'drafts', `${id}.${Date.now()}.md`), before);
    replaceFile(target, `---\n${fields}---\n${specText(title, wanted.body ?? proposed.spec.replace(TITLE, ''))}`);
    return reload(found);
  });
}

/** Takes out a key's line, and the items and comments below it. */
function withoutKey(block: string, key: string): string {
  return block.replace(new RegExp(`^[ \\t]*${key}[ \\t]*:.*\\n([ \\t]*([-#].*)?\\n)*`, 'im'), '');
}

function titleOf(wanted: Wanted): string {
  const title = oneLine(wanted.title, 200);
  if (!title) throw new CrewError('A spec needs a title.');
  return title;
}

const specText = (title: string, body: string) => `# ${title}\n\n${plainText(body).trim()}\n`;

/** What follows `files:` and `after:` in the frontmatter. */
function listsOf(repository: Repository, { files, after }: Wanted) {
  const { root } = repository.project;
  const asEntry = (path: string) => (!path.endsWith('/') && isFolder(join(root, path)) ? `${path}/` : path);
  const item = (entry: string) => `\n  - ${value(entry)}`;
  return {
    files: files?.map((path) => item(asEntry(path))).join(''),
    after: after?.map((reference) => item(findTask(repository, reference).id)).join(''),
  };
}

function value(text: string): string {
  const line = oneLine(text);
  if (!/^["'`]|(^|\s)#/.test(text)) return line;
  if (!line.includes('"')) return `"${line}"`;
  if (!line.includes("'")) return `'${line}'`;
  throw new CrewError(`A task's file cannot hold ${line}: it would need quotes, and has both kinds.`);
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
