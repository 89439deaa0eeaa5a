// A diff in the whole window: a header, the files where there is room, the lines, and the keys.
import type { DiffAction } from '../../protocol/actions.ts';
import { countComments, spelledOut } from '../../protocol/diff.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import type { Point, Rect } from '../../pty/types.ts';
import { fieldSpans } from '../field.ts';
import type { Keymap } from '../keymap.ts';
import type { Surface } from '../scene/scene.ts';
import { bold, dim, type Hint, hints, plain, type Span, toned, widthOf } from '../surface.ts';
import type { View } from '../view.ts';
import { countSpans, fileList } from './files.ts';
import type { DiffState } from './state.ts';
import { justify, tailOf } from './text.ts';

const LIST_FROM_COLS = 110;
const LIST_COLS = 28;

export function diffSurfaces(view: View, diff: DiffState): Surface[] {
  const { size, keymap } = view.state;
  const side =
    size.cols < LIST_FROM_COLS || diff.isEmpty ? 0 : LIST_COLS + Math.min(16, (size.cols - LIST_FROM_COLS) >> 3);
  const body = { x: side, y: 1, cols: size.cols - side, rows: size.rows - 2 };
  const bar = (id: string, y: number, spans: Span[]) => cells(id, { x: 0, y, cols: size.cols, rows: 1 }, [spans]);
  return [
    bar('diff header', 0, header(view, diff)),
    lineSurface(diff, keymap, body),
    ...(side > 0 ? fileSurfaces(diff, { ...body, x: 0, cols: side - 1 }) : []),
    bar('diff keys', size.rows - 1, keys(diff, keymap, size.cols)),
  ];
}

function cells(id: string, rect: Rect, lines: Span[][], click?: (point: Point) => void): Surface {
  return { id, rect, drawing: { view: 'cells', lines }, click };
}

function header({ state: { size, snapshot } }: View, { info, patch, comments }: DiffState): Span[] {
  const isWide = size.cols >= LIST_FROM_COLS;
  const others = snapshot.needs.filter(({ task }) => task !== info.id).length;
  const facts = [
    info.isNew ? [bold(isWide ? 'since your last look' : 'new only', 'accent')] : [],
    [...(isWide ? [dim(`${plural(patch.files.length, 'file')} `)] : []), ...countSpans(patch)],
    comments.length > 0 ? [bold(isWide ? countComments(comments) : `✎${comments.length}`, 'alert')] : [],
    others > 0 ? [bold(isWide ? `${others} more in Needs you` : `◆ ${others} more`, 'alert')] : [],
  ].filter((spans) => spans.length > 0);
  const right = facts.flatMap((spans, index) => [dim(index > 0 ? ' · ' : ' '), ...spans]);
  return justify([bold(` ${info.id} `, 'accent'), bold(oneLine(info.title))], [...right, plain(' ')], size.cols);
}

function lineSurface(diff: DiffState, keymap: Keymap, rect: Rect): Surface {
  const { viewport, rows, syntax, draft, patch, info } = diff;
  syntax.beginFrame();
  rows.beginFrame(rect.cols - 2);
  viewport.height = rect.rows - 1;
  if (draft) {
    const draftRows = rows.of(draft.line);
    const row = draftRows.findLastIndex(({ anchor, spans }) => anchor && spans.some(({ inverse }) => inverse));
    viewport.cursor = { line: draft.line, row };
  }
  const spots = viewport.visible();
  const { cursor, top, height } = viewport;
  const lines = spots.map(({ line, row }) => {
    const { gutter, spans } = rows.of(line)[row]!;
    if (line !== cursor.line || row !== cursor.row) return [plain(' '), ...gutter, ...spans];
    const marked = gutter.map((span, at) => (at === 0 && !draft ? { ...span, dim: false, inverse: true } : span));
    return [toned('▌', 'accent'), ...marked, ...spans];
  });
  // Ask for the colours of the pages before and after, so that they are ready when the person scrolls.
  for (const line of [top.line + 2 * height, top.line - height]) if (line < patch.length) syntax.marksOf(line);
  const nothing = info.isNew
    ? ['Nothing is new since your last look.', `${keymap.label('diffWhole')} shows the whole diff.`]
    : ['Nothing is committed yet.'];
  if (diff.isEmpty) lines.push([], ...nothing.map((text) => [dim(`  ${text}`)]));
  return cells('diff lines', rect, [placeRule(diff, rect.cols), ...lines], ({ y }) => {
    if (!draft) viewport.cursor = spots[y - 1] ?? cursor;
  });
}

/** Names the cursor's file, whose heading may be far above. */
function placeRule({ patch, viewport, file, isEmpty }: DiffState, cols: number): Span[] {
  if (isEmpty) return [dim('─'.repeat(cols))];
  const percent = Math.floor((100 * (viewport.cursor.line + 1)) / patch.length);
  const right = [dim(` ${file + 1}/${patch.files.length} · ${percent}% ─`)];
  const path = tailOf(spelledOut(patch.files[file]!.path), cols - widthOf(right) - 4);
  return justify([dim('─ '), plain(`${path} `)], right, cols, dim('─'));
}

function fileSurfaces(diff: DiffState, rect: Rect): Surface[] {
  const rows = fileList(diff, rect.cols, rect.rows - 1);
  const lines = [justify([dim('─ '), bold('Files ')], [], rect.cols, dim('─')), ...rows.map(({ spans }) => spans)];
  const edge = Array.from({ length: rect.rows }, (_, y) => [dim(y === 0 ? '┬' : '│')]);
  return [
    cells('diff files', rect, lines, ({ y }) => {
      if (rows[y - 1] && !diff.draft) diff.viewport.jump(rows[y - 1]!.line);
    }),
    cells('diff divider', { ...rect, x: rect.cols, cols: 1 }, edge),
  ];
}

function keys(diff: DiffState, keymap: Keymap, cols: number): Span[] {
  const { query, draft, search, comments, info, isEmpty } = diff;
  if (query) return [bold(' Search: ', 'accent'), ...fieldSpans(query, cols - 10, true)];
  const hint = (does: string, ...actions: DiffAction[]): Hint => {
    const labels = actions.map((action) => keymap.label(action));
    return [labels.join(' ').trim(), does];
  };
  const only = (isShown: unknown, pair: Hint): Hint => (isShown ? pair : ['', '']);
  const hasComment = !isEmpty && diff.comment;
  const pairs: Hint[] = draft
    ? [
        ['Enter', 'save'],
        ['Esc', 'cancel'],
        ['Ctrl+J', 'new line'],
      ]
    : [
        only(search, hint('match', 'diffNextMatch', 'diffPreviousMatch')),
        only(!isEmpty, hint(hasComment ? 'edit' : 'comment', 'diffComment')),
        only(hasComment, hint('delete', 'diffDeleteComment')),
        only(comments.length > 0, hint('send', 'diffSendBack')),
        only(info.lastLook, hint(info.isNew ? 'whole' : 'new only', 'diffWhole')),
        hint('back', 'diffBack'),
        hint('files', 'diffFiles'),
        hint('search', 'diffSearch'),
        hint('file', 'diffNextFile', 'diffPreviousFile'),
        hint('hunk', 'diffNextHunk', 'diffPreviousHunk'),
        hint('editor', 'diffEditor'),
        hint('difftool', 'diffDifftool'),
        hint('shell', 'diffShell'),
      ];
  const passed = search && diff.nearest(search.lines, 1);
  const found = search ? [bold(`${passed}/${search.lines.length}  `, 'alert')] : [];
  const right = draft ? [] : [...found, ...hints([hint('keys', 'diffHelp')]), plain(' ')];
  return justify([plain(' '), ...hints(pairs, cols - widthOf(right) - 3)], right, cols);
}
