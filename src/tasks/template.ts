import { join } from 'node:path';
import { readText } from '../base/files.ts';
import { realPathInside } from '../base/inside.ts';
import { TITLE } from '../base/markdown.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Repository, Task } from './task.ts';
import { parseTaskFile } from './task-file.ts';
import template from './template.md';

export const TEMPLATE_FILE = '.claude/crew/templates/task.md';
export const DEFAULT_TEMPLATE = `---\nid: NNN\nslug: short-name\nstatus: draft\nfiles:\n  - path/to/file\n---\n# Title\n\n${template}`;
const PLACEHOLDERS =
  /What is true afterwards that is not true now\.|One thing that can be checked|(?<=^files: )path\/to\/file$/gm;

export function specTemplate({ project }: Repository): string {
  // A repository could make the template a link to any file of the person's.
  const path = realPathInside(join(project.root, TEMPLATE_FILE), project.root);
  return (path && readText(path)) ?? DEFAULT_TEMPLATE;
}

/** A new draft below its title. Until more is written, the title is its goal and its definition of done. */
export function draftBody(repository: Repository, title: string): string {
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
