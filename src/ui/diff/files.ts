// How the diff lists its files.
import { spelledOut } from '../../protocol/diff.ts';
import { bold, dim, plain, type Span, type Tone, toned, widthOf, windowStart } from '../surface.ts';
import type { PatchFile } from './patch.ts';
import type { DiffState } from './state.ts';
import { justify, tailOf } from './text.ts';

const STATUS_TONES: Record<PatchFile['status'], Tone> = { A: 'good', D: 'bad', M: 'alert', R: 'busy' };

export const statusSpan = ({ status }: PatchFile): Span => bold(status, STATUS_TONES[status]);

export function countSpans({ added, removed }: { added: number; removed: number }): Span[] {
  return [
    ...(added > 0 ? [toned(`+${added}`, 'good')] : []),
    ...(removed > 0 ? [toned(`${added > 0 ? ' ' : ''}−${removed}`, 'bad')] : []),
  ];
}

/** A file's comments and counts, for the right side of a list. */
export function fileFacts({ comments }: DiffState, file: PatchFile): Span[] {
  const count = comments.filter(({ path }) => path === file.path).length;
  return [...(count > 0 ? [bold(`✎${count} `, 'alert')] : []), ...countSpans(file)];
}

/** The files around the cursor's, under their folders, each with the line that a click on it goes to. */
export function fileList(diff: DiffState, cols: number, height: number): { spans: Span[]; line: number }[] {
  const { patch, file: current } = diff;
  const rows: ReturnType<typeof fileList> = [];
  let [folder, selected] = ['', 0];
  const first = Math.max(0, current - height);
  for (const [offset, file] of patch.files.slice(first, current + height).entries()) {
    const path = spelledOut(file.path);
    const own = path.slice(0, path.lastIndexOf('/') + 1);
    if (own !== folder) rows.push({ spans: [dim(` ${tailOf(own || './', cols - 2)}`)], line: file.start });
    folder = own;
    const isCurrent = first + offset === current;
    if (isCurrent) selected = rows.length;
    const right = [plain(' '), ...fileFacts(diff, file), plain(' ')];
    const name = { text: tailOf(path.slice(own.length), cols - 4 - widthOf(right)), bold: isCurrent };
    const left = [toned(isCurrent ? '▌ ' : '  ', 'accent'), statusSpan(file), plain(' '), name];
    rows.push({ spans: justify(left, right, cols), line: file.start });
  }
  const start = windowStart(selected, rows.length, height);
  return rows.slice(start, start + height);
}
