import { ACTION_NAMES, ACTIONS } from '../../protocol/actions.ts';
import { type Comment, placeOf, spelledOut } from '../../protocol/diff.ts';
import { oneLine } from '../../protocol/text.ts';
import { confirm } from '../dialogs/confirm.ts';
import { type Item, ListDialog } from '../dialogs/list.ts';
import { closeByDecision } from '../dialogs/notice.ts';
import { openSendBack } from '../dialogs/send-back.ts';
import { fieldOf } from '../field.ts';
import { bold, plain, widthOf } from '../surface.ts';
import { anchorAt, lineOf } from './comments.ts';
import { fileFacts, statusSpan } from './files.ts';
import type { DiffPage } from './page.ts';
import { tailOf } from './text.ts';

const LIST_COLS = 90;

export function openFiles({ over, review }: DiffPage): void {
  const room = Math.min(LIST_COLS, over.state.size.cols) - 8;
  const items = review.patch.files.map((file): Item => {
    const path = spelledOut(file.path);
    const right = fileFacts(review, file);
    const go = () => {
      review.viewport.jump(file.start);
      over.close();
    };
    const left = [statusSpan(file), plain(` ${tailOf(path, room - widthOf(right))}`)];
    return { id: String(file.start), keywords: path, left, right, keys: [['enter', 'go', go]] };
  });
  const spec = { title: 'Files', cols: LIST_COLS, filter: 'type to find a file', empty: 'No file matches.' };
  over.open(new ListDialog(over, { ...spec, items: () => items }));
}

export function writeComment({ review }: DiffPage): void {
  const { patch, comment, viewport } = review;
  const anchor = comment ?? anchorAt(patch, viewport.cursor.line);
  const line = lineOf(patch, anchor) ?? viewport.cursor.line;
  review.draft = { anchor, line, field: fieldOf(comment?.text) };
}

export function deleteComment(page: DiffPage, comment: Comment | undefined): void {
  if (!comment)
    page.view.say(
      `There is no comment here. Press ${page.view.state.keymap.label('diffComment')} to write one.`,
      'alert',
    );
  else
    confirm(page.over, 'Delete the comment', `Delete "${oneLine(comment.text, 200)}"?`, () =>
      page.hold(() => page.save(comment, '')),
    );
}

export function openComments(page: DiffPage): void {
  const { over, review } = page;
  const items = review.comments.map((comment, index): Item => {
    const line = lineOf(review.patch, comment);
    const go = () => {
      over.close();
      if (line === undefined) over.say('Its file is not in this diff.', 'alert');
      else review.viewport.jump(line, review.viewport.height >> 1);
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
  const empty = `There are none. Press ${over.state.keymap.label('diffComment')} on a line to write one.`;
  over.open(new ListDialog(over, { title: 'Comments', cols: LIST_COLS, empty, items: () => items }));
}

export function sendComments({ view, over, review: { info, comments } }: DiffPage): void {
  openSendBack(over, { ...info, comments }, { onSent: () => closeByDecision(view) });
}

export function openKeys({ over }: DiffPage): void {
  const items = ACTION_NAMES.filter((name) => ACTIONS[name].scope === 'diff').map((name) => ({
    id: name,
    left: [plain(ACTIONS[name].help)],
    right: [bold(over.state.keymap.labels(name) || 'none', 'accent')],
  }));
  const spec = { title: 'Keys of the diff', filter: 'type to search', empty: 'No key matches.' };
  over.open(new ListDialog(over, { ...spec, items: () => items }));
}
