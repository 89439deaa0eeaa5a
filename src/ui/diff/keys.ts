// What each key of the diff does. Some open the person's editor, difftool or shell in a pane.
import { join } from 'node:path';
import type { DiffAction } from '../../protocol/actions.ts';
import { CrewError } from '../../protocol/errors.ts';
import { editorCommand, runInPane } from '../commands.ts';
import { fieldOf } from '../field.ts';
import { deleteComment, openComments, openFiles, openKeys, sendComments, writeComment } from './dialogs.ts';
import type { DiffPage } from './page.ts';

const CONTEXTS = [0, 3, 10, 30, 100, 1000];

const pageBy =
  (share: number) =>
  ({ diff: { viewport } }: DiffPage) =>
    viewport.page(Math.trunc(share * (viewport.height - 1)));

const fileStarts = ({ patch }: DiffPage['diff']) => patch.files.map(({ start }) => start);

const HANDLERS: Record<DiffAction, (page: DiffPage) => unknown> = {
  diffDown: ({ diff }) => diff.viewport.move(1),
  diffUp: ({ diff }) => diff.viewport.move(-1),
  diffPageDown: pageBy(1),
  diffPageUp: pageBy(-1),
  diffHalfPageDown: pageBy(0.5),
  diffHalfPageUp: pageBy(-0.5),
  diffBeginning: ({ diff }) => diff.viewport.jump(0),
  diffEnd: ({ diff }) => diff.viewport.jumpToEnd(),
  diffNextFile: ({ diff }) => diff.stepThrough(fileStarts(diff), 1),
  diffPreviousFile: ({ diff }) => diff.stepThrough(fileStarts(diff), -1),
  diffNextHunk: ({ diff }) => diff.stepThrough(diff.patch.hunks, 1),
  diffPreviousHunk: ({ diff }) => diff.stepThrough(diff.patch.hunks, -1),
  diffFiles: openFiles,
  diffSearch: ({ diff }) => Object.assign(diff, { query: fieldOf(), search: undefined }),
  diffNextMatch: (page) => page.goToMatch(1),
  diffPreviousMatch: (page) => page.goToMatch(-1),
  diffComment: writeComment,
  diffDeleteComment: (page) => deleteComment(page, page.diff.comment),
  diffComments: openComments,
  diffSendBack: sendComments,
  diffWhole: toggleWhole,
  diffMoreContext: (page) => changeContext(page, 1),
  diffLessContext: (page) => changeContext(page, -1),
  diffEditor: openEditor,
  diffDifftool: (page) => openDifftool(page, true),
  diffDifftoolAll: (page) => openDifftool(page, false),
  diffShell: openShell,
  diffHelp: openKeys,
  diffBack: (page) => {
    if (page.diff.search) page.diff.search = undefined;
    else page.leave();
  },
};

const WORK_WHEN_EMPTY: DiffAction[] = [
  'diffComments',
  'diffSendBack',
  'diffWhole',
  'diffShell',
  'diffHelp',
  'diffBack',
];

export function runDiffAction(page: DiffPage, action: DiffAction): unknown {
  return (WORK_WHEN_EMPTY.includes(action) || !page.diff.isEmpty) && HANDLERS[action](page);
}

function toggleWhole(page: DiffPage): void {
  const isNew = !page.diff.scope.isNew;
  page.hold(async () => {
    if (page.diff.info.lastLook) await page.reload({ isNew });
    if (page.diff.scope.isNew !== isNew) page.view.say('There is no earlier look to compare with.', 'alert');
  });
}

function changeContext(page: DiffPage, step: number): void {
  const context = CONTEXTS[CONTEXTS.indexOf(page.diff.scope.context) + step];
  if (context !== undefined) page.hold(() => page.reload({ context }).then(() => `${context} lines of context.`));
}

function openEditor(page: DiffPage): Promise<void> {
  const { info, patch, viewport, file } = page.diff;
  const { path, status } = patch.files[file]!;
  if (status === 'D') throw new CrewError('This file is deleted, so there is nothing to edit.');
  const cwd = worktreeOf(page);
  const command = editorCommand(join(cwd, path), Math.max(1, patch.line(viewport.cursor.line).newNumber));
  return runInPane(page.view, { name: `edit-${info.id}`, cwd, command }, () => page.comeBack());
}

function openDifftool(page: DiffPage, isOneFile: boolean): Promise<void> {
  const { info, patch, file } = page.diff;
  const { path, oldPath } = patch.files[file]!;
  // With all files, git asks before it opens each file, which lets the person stop.
  const rest = isOneFile ? ['--no-prompt', info.from, info.head, '--', oldPath, path] : [info.from, info.head, '--'];
  const command = ['git', '--literal-pathspecs', 'difftool', '--find-renames', ...rest];
  const cwd = info.worktree ?? info.root;
  return runInPane(page.view, { name: `difftool-${info.id}`, cwd, command }, () => page.comeBack());
}

function openShell(page: DiffPage): Promise<void> {
  const shell = { name: `shell-${page.diff.info.id}`, cwd: worktreeOf(page), client: 'shell' };
  return runInPane(page.view, shell, () => page.comeBack());
}

function worktreeOf({ diff: { info } }: DiffPage): string {
  if (!info.worktree)
    throw new CrewError(`Task ${info.id} has no worktree. It has one only from crew run until it is merged.`);
  return info.worktree;
}
