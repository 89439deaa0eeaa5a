// Maps between the lines of a diff and the anchors of comments, which outlast a change of the diff.
import { type Anchor, DIFF_LIMITS, isSameAnchor } from '../../protocol/diff.ts';
import { isCode, lastWhere, type Patch } from './patch.ts';

/** What a comment written at this line would be about. */
export function anchorAt(patch: Patch, index: number): Anchor {
  const { path } = patch.files[patch.fileAt(index)]!;
  const line = patch.line(patch.firstPiece(index));
  if (!isCode(line)) return { path, line: 0, isRemoved: false, quote: '' };
  const isRemoved = line.kind === 'removed';
  const text = patch.textOf(line).replace(/\r$/, '');
  const quote = text.length > DIFF_LIMITS.quoteLength ? `${text.slice(0, DIFF_LIMITS.quoteLength)}…` : text;
  return { path, line: isRemoved ? line.oldNumber : line.newNumber, isRemoved, quote };
}

/** The first line at or after an anchor in its file, or else the file's last line. Undefined if the diff lacks that file. */
export function lineNear(patch: Patch, { path, line, isRemoved }: Anchor): number | undefined {
  // A file that became a link is there twice: deleted, and then added.
  const isIt = (file: { path: string }) => file.path === path;
  const file = isRemoved ? patch.files.findIndex(isIt) : patch.files.findLastIndex(isIt);
  if (file < 0) return undefined;
  const [start, last] = [patch.files[file]!.start, patch.endOf(file) - 1];
  if (line === 0) return start;
  const [side, other] = isRemoved ? (['oldNumber', 'added'] as const) : (['newNumber', 'removed'] as const);
  let index = start + 1 + lastWhere(last - start, (at) => patch.line(start + at)[side] < line);
  while (index < last && (!isCode(patch.line(index)) || patch.line(index).kind === other)) index++;
  return index;
}

/** The line to show a comment under: its own, or its file's heading when this diff does not have that line. */
export function lineOf(patch: Patch, anchor: Anchor): number | undefined {
  const index = lineNear(patch, anchor);
  if (index === undefined) return undefined;
  return isSameAnchor(anchorAt(patch, index), anchor) ? index : patch.files[patch.fileAt(index)]!.start;
}
