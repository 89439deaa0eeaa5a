import type { DiffAction } from '../../protocol/actions.ts';
import { fieldOf } from '../field.ts';
import { deleteComment, openComments, openFiles, openKeys, sendComments, writeComment } from './dialogs.ts';
import { stepThrough } from './moves.ts';
import type { DiffPage } from './page.ts';
import { openDifftool, openEditor, openShell } from './programs.ts';

const CONTEXTS = [0, 3, 10, 30, 100, 1000];

const pageBy =
  (share: number) =>
  ({ review: { viewport } }: DiffPage) =>
    viewport.page(Math.trunc(share * (viewport.height - 1)));

const RUN: Record<DiffAction, (page: DiffPage) => unknown> = {
  diffDown: ({ review }) => review.viewport.move(1),
  diffUp: ({ review }) => review.viewport.move(-1),
  diffPageDown: pageBy(1),
  diffPageUp: pageBy(-1),
  diffHalfPageDown: pageBy(0.5),
  diffHalfPageUp: pageBy(-0.5),
  diffBeginning: ({ review }) => review.viewport.jump(0),
  diffEnd: ({ review }) => review.viewport.jumpToEnd(),
  diffNextFile: (page) => stepThrough(page, 'files', 1),
  diffPreviousFile: (page) => stepThrough(page, 'files', -1),
  diffNextHunk: (page) => stepThrough(page, 'hunks', 1),
  diffPreviousHunk: (page) => stepThrough(page, 'hunks', -1),
  diffFiles: openFiles,
  diffSearch: ({ review }) => Object.assign(review, { query: fieldOf(), search: undefined }),
  diffNextMatch: (page) => stepThrough(page, 'matches', 1),
  diffPreviousMatch: (page) => stepThrough(page, 'matches', -1),
  diffComment: (page) => writeComment(page),
  diffDeleteComment: (page) => deleteComment(page, page.review.comment),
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
    if (page.review.search) page.review.search = undefined;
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
  return (WORK_WHEN_EMPTY.includes(action) || !page.review.isEmpty) && RUN[action](page);
}

function toggleWhole(page: DiffPage): void {
  const isNew = !page.review.scope.isNew;
  page.hold(async () => {
    if (page.review.info.lastLook) await page.reload({ isNew });
    if (page.review.scope.isNew !== isNew) page.view.say('There is no earlier look to compare with.', 'alert');
  });
}

function changeContext(page: DiffPage, step: number): void {
  const context = CONTEXTS[CONTEXTS.indexOf(page.review.scope.context) + step];
  if (context !== undefined) page.hold(() => page.reload({ context }).then(() => `${context} lines of context.`));
}
