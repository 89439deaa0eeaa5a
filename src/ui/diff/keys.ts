import type { DiffAction } from '../../protocol/actions.ts';
import { fieldOf } from '../field.ts';
import { deleteComment, openComments, openFiles, openKeys, sendComments, writeComment } from './dialogs.ts';
import { stepThrough } from './moves.ts';
import type { DiffPage } from './page.ts';
import { openDifftool, openEditor, openShell } from './programs.ts';

const CONTEXTS = [0, 3, 10, 30, 100, 1000];

const pageBy =
  (share: number) =>
  ({ diff: { viewport } }: DiffPage) =>
    viewport.page(Math.trunc(share * (viewport.height - 1)));

const HANDLERS: Record<DiffAction, (page: DiffPage) => unknown> = {
  diffDown: ({ diff }) => diff.viewport.move(1),
  diffUp: ({ diff }) => diff.viewport.move(-1),
  diffPageDown: pageBy(1),
  diffPageUp: pageBy(-1),
  diffHalfPageDown: pageBy(0.5),
  diffHalfPageUp: pageBy(-0.5),
  diffBeginning: ({ diff }) => diff.viewport.jump(0),
  diffEnd: ({ diff }) => diff.viewport.jumpToEnd(),
  diffNextFile: (page) => stepThrough(page, 'files', 1),
  diffPreviousFile: (page) => stepThrough(page, 'files', -1),
  diffNextHunk: (page) => stepThrough(page, 'hunks', 1),
  diffPreviousHunk: (page) => stepThrough(page, 'hunks', -1),
  diffFiles: openFiles,
  diffSearch: ({ diff }) => Object.assign(diff, { query: fieldOf(), search: undefined }),
  diffNextMatch: (page) => stepThrough(page, 'matches', 1),
  diffPreviousMatch: (page) => stepThrough(page, 'matches', -1),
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
