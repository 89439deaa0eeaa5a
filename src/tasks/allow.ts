// Adds to what the project's commands may reach.

import { existsSync } from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import { readText, saveFile } from '../base/files.ts';
import { writablePath } from '../base/inside.ts';
import { CONFIG_FILE, readConfig } from '../project/config/config.ts';
import type { Project } from '../project/project.ts';
import { entriesOf, isNamedLikeFolder, NO_ACCESS, placeOf, withEntries } from '../project/sandbox/access.ts';
import { CrewError } from '../protocol/errors.ts';
import { retry } from './steps.ts';
import { listTasks, type Repository } from './task.ts';
import { accept, sandboxItem } from './trust.ts';

/** Writes the entries into the configuration, as the person's own. Returns them as they are kept. */
export function allow(project: Project, given: string[]): string[] {
  const { sandbox } = readConfig(project);
  const entries = entriesOf(withEntries(NO_ACCESS, given));
  if (!sandbox) return entries;
  const { readOnly, folders } = withEntries(NO_ACCESS, given);
  const absent = [...readOnly, ...folders.filter((path) => !isNamedLikeFolder(path))].find(
    (path) => !existsSync(placeOf(path, project.root)),
  );
  if (absent) throw new CrewError(`${absent} does not exist. Make it first, or allow the folder that will hold it.`);
  const filled = Object.fromEntries(
    Object.entries(withEntries(sandbox, given)).filter(([, values]) => values.length > 0),
  );
  const path = writablePath(project.root, CONFIG_FILE);
  const text = readText(path) ?? '{}\n';
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  accept(project, entries.map(sandboxItem));
  saveFile(path, applyEdits(text, modify(text, ['sandbox'], filled, { formattingOptions })));
  return entries;
}

/** Also lets each task go on that waited for no more than this. Returns their ids too. */
export function allowAndGoOn(repository: Repository, given: string[], by: string) {
  const entries = allow(repository.project, given);
  const { sandbox } = readConfig(repository.project);
  const tasks = listTasks(repository).tasks.filter(({ record }) =>
    record.blocked?.needs?.every((entry) => !sandbox || entriesOf(sandbox).includes(entry)),
  );
  for (const task of tasks) retry(task, undefined, by);
  return { entries, tasks: tasks.map(({ id }) => id) };
}
