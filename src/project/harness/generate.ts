// Writes the harness's files from their templates, and backs up what it replaces.
import { lstatSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { createFile } from '../../base/files.ts';
import { writablePath } from '../../base/inside.ts';
import { CrewError } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { HARNESS_DIR } from './files.ts';
import { detectStack, type Stack } from './stack.ts';
import { render, TEMPLATES } from './templates.ts';

const BACKUP_DIR = '.claude/harness-backup';

export interface Written {
  name: string;
  /** Where the replaced file was moved to, from the root. */
  backup: string | null;
}

/** Writes the files that suit the stack: those that are missing, or with `force` all of them. */
export function generateHarness(root: string, force = false): Written[] {
  const stack = detectStack(root);
  return Object.entries(TEMPLATES).flatMap(([name, { suits }]) =>
    suits(stack) ? write(root, name, stack, force) : [],
  );
}

export function addTemplate(root: string, typed: string, force = false): Written[] {
  const name = typed.toLowerCase().replace(/\.md$/, '');
  const names = Object.keys(TEMPLATES);
  if (!names.includes(name))
    throw new CrewError(`There is no template "${typed}".${didYouMean(name, names)} Templates: ${names.join(', ')}.`);
  return write(root, name, detectStack(root), force);
}

function write(root: string, template: string, stack: Stack, force: boolean): Written[] {
  const name = `${template}.md`;
  const text = render(template, stack);
  const path = join(writablePath(root, HARNESS_DIR), name);
  const before = lstatSync(path, { throwIfNoEntry: false });
  // A link is left alone: the person made it, and its target is not crew's file.
  if (before && (!force || !before.isFile() || readFileSync(path, 'utf8') === text)) return [];
  const backup = before ? freeBackup(root, template) : null;
  if (backup) renameSync(path, writablePath(root, backup));
  createFile(writablePath(root, `${HARNESS_DIR}/${name}`), text);
  return [{ name, backup }];
}

/** `rules.md`, then `rules.2.md` and so on. */
function freeBackup(root: string, template: string): string {
  for (let count = 1; ; count++) {
    const path = `${BACKUP_DIR}/${template}${count > 1 ? `.${count}` : ''}.md`;
    if (!lstatSync(join(root, path), { throwIfNoEntry: false })) return path;
  }
}
