// The person's own tools, opened from the diff in a pane.
import { join } from 'node:path';
import { CrewError } from '../../protocol/errors.ts';
import { editorCommand, runInPane } from '../commands.ts';
import type { DiffPage } from './page.ts';

export function openEditor(page: DiffPage): Promise<void> {
  const { info, patch, viewport, file } = page.diff;
  const { path, status } = patch.files[file]!;
  if (status === 'D') throw new CrewError('This file is deleted, so there is nothing to edit.');
  const cwd = worktreeOf(page);
  const command = editorCommand(join(cwd, path), Math.max(1, patch.line(viewport.cursor.line).newNumber));
  return runInPane(page.view, { name: `edit-${info.id}`, cwd, command }, () => page.comeBack());
}

export function openDifftool(page: DiffPage, isOneFile: boolean): Promise<void> {
  const { info, patch, file } = page.diff;
  const { path, oldPath } = patch.files[file]!;
  // With all files, git asks before it opens each file, which lets the person stop.
  const rest = isOneFile ? ['--no-prompt', info.from, info.head, '--', oldPath, path] : [info.from, info.head, '--'];
  const command = ['git', '--literal-pathspecs', 'difftool', '--find-renames', ...rest];
  const cwd = info.worktree ?? info.root;
  return runInPane(page.view, { name: `difftool-${info.id}`, cwd, command }, () => page.comeBack());
}

export function openShell(page: DiffPage): Promise<void> {
  const shell = { name: `shell-${page.diff.info.id}`, cwd: worktreeOf(page), client: 'shell' };
  return runInPane(page.view, shell, () => page.comeBack());
}

function worktreeOf({ diff: { info } }: DiffPage): string {
  if (!info.worktree)
    throw new CrewError(`Task ${info.id} has no worktree. It has one only from crew run until it is merged.`);
  return info.worktree;
}
