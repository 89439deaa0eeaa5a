import { join } from 'node:path';
import { createFile } from '../base/files.ts';
import { writablePath } from '../base/inside.ts';
import { withLock } from '../base/lock.ts';
import { CrewError } from '../protocol/errors.ts';
import { oneLine, plainText } from '../protocol/text.ts';
import { isFolder } from './approval.ts';
import { latestRevisions } from './ledger.ts';
import { findTask, type Repository, type Task, taskFiles } from './task.ts';
import { draftBody } from './template.ts';
import { idOf } from './terms.ts';

const MAX_SLUG_LENGTH = 40;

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
