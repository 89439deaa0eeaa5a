// The dialogs that the diff's keys open.
import { ACTION_NAMES, ACTIONS } from '../../protocol/actions.ts';
import { type Comment, placeOf, spelledOut } from '../../protocol/diff.ts';
import { oneLine } from '../../protocol/text.ts';
import { confirm } from '../dialogs/confirm.ts';
import { type Item, openList } from '../dialogs/list.ts';
import { closeAndGuard } from '../dialogs/notice.ts';
import { openSendBack } from '../dialogs/send-back.ts';
import { fieldOf } from '../field.ts';
import { bold, plain, widthOf } from '../surface.ts';
import { anchorAt, lineOf } from './comments.ts';
import { fileFacts, statusSpan } from './files.ts';
import type { DiffPage } from './page.ts';
import { tailOf } from './text.ts';

const LIST_COLS = 90;

export function openFiles({ overPage, diff }: DiffPage): void {
  const room = Math.min(LIST_COLS, overPage.state.size.cols) - 8;
  const items = diff.patch.files.map((file): Item => {
    const path = spelledOut(file.path);
    const right = fileFacts(diff, file);
    const go = () => {
      diff.viewport.jump(file.start);
      overPage.close();
    };
    const left = [statusSpan(file), plain(` ${tailOf(path, room - widthOf(right))}`)];
    return { id: String(file.start), keywords: path, left, right, keys: [['enter', 'go', go]] };
  });
  openList(overPage, {
    title: 'Files',
    cols: LIST_COLS,
    filter: 'type to find a file',
    empty: 'No file matches.',
    items,
  });
}

export function writeComment({ diff }: DiffPage): void {
  const { patch, comment, viewport } = diff;
  const anchor = comment ?? anchorAt(patch, viewport.cursor.line);
  const line = lineOf(patch, anchor) ?? viewport.cursor.line;
  diff.draft = { anchor, line, field: fieldOf(comment?.text) };
}

export function deleteComment(page: DiffPage, comment: Comment | undefined): void {
  if (!comment) {
    const key = page.view.state.keymap.label('diffComment');
    page.view.say(`There is no comment here. Press ${key} to write one.`, 'alert');
    return;
  }
  const remove = () => page.hold(() => page.save(comment, ''));
  confirm(page.overPage, 'Delete the comment', `Delete "${oneLine(comment.text, 200)}"?`, remove);
}

export function openComments(page: DiffPage): void {
  const { overPage, diff } = page;
  const items = diff.comments.map((comment, index): Item => {
    const line = lineOf(diff.patch, comment);
    const go = () => {
      overPage.close();
      if (line === undefined) overPage.say('Its file is not in this diff.', 'alert');
      else diff.viewport.jump(line, diff.viewport.height >> 1);
    };
    return {
      id: String(index),
      left: [bold(placeOf(comment)), plain(`  ${oneLine(comment.text)}`)],
      note: comment.text,
      keys: [
        ['enter', 'go', go],
        ['x', 'delete', () => deleteComment(page, comment)],
      ],
    };
  });
  const empty = `There are none. Press ${overPage.state.keymap.label('diffComment')} on a line to write one.`;
  openList(overPage, { title: 'Comments', cols: LIST_COLS, empty, items });
}

export function sendComments({ view, overPage, diff: { info, comments } }: DiffPage): void {
  openSendBack(overPage, { ...info, comments }, { onSent: () => closeAndGuard(view) });
}

export function openKeys({ overPage }: DiffPage): void {
  const items = ACTION_NAMES.filter((name) => ACTIONS[name].scope === 'diff').map((name) => ({
    id: name,
    left: [plain(ACTIONS[name].help)],
    right: [bold(overPage.state.keymap.labels(name) || 'none', 'accent')],
  }));
  openList(overPage, { title: 'Keys of the diff', filter: 'type to search', empty: 'No key matches.', items });
}
