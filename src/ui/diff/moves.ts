import { oneLine } from '../../protocol/text.ts';
import type { View } from '../view.ts';
import { lastWhere } from './patch.ts';
import type { DiffState } from './state.ts';

type Stops = 'files' | 'hunks' | 'matches';

/** Goes to the next or the previous file, hunk or match. Matches go round, and may include the cursor's own line. */
export function stepThrough(
  { view, diff }: { view: View; diff: DiffState },
  stops: Stops,
  direction: 1 | -1,
  mayStay = false,
): void {
  const { patch, search, viewport } = diff;
  const lines = {
    files: () => patch.files.map(({ start }) => start),
    hunks: () => patch.hunks,
    matches: () => search?.lines ?? [],
  }[stops]();
  const from = viewport.cursor.line - (direction < 0 || mayStay ? 1 : 0);
  const at = lastWhere(lines.length, (index) => lines[index]! <= from) + (direction > 0 ? 1 : 0);
  if (stops !== 'matches') {
    if (lines[at] !== undefined) viewport.jump(lines[at]);
  } else if (lines.length > 0) {
    viewport.jump(lines.at(at % lines.length)!, viewport.height >> 1);
    // In a long line, the match may be many rows down.
    const row = diff.rows.of(viewport.cursor.line).findIndex(({ spans }) => spans.some(({ inverse }) => inverse));
    viewport.move(Math.max(0, row));
  } else {
    view.say(search ? `"${oneLine(search.query)}" is not in this diff.` : 'Press / to search first.', 'alert');
    diff.search = undefined;
  }
}
