// Helpers with which adapters read a client's screen. A "rule" here is a horizontal line.
import type { ScreenView } from '../pty/types.ts';
import type { Observed } from './adapter.ts';

/** The nearest row at or above `from` that matches, or -1. */
export function rowAbove({ lines }: ScreenView, from: number, pattern: RegExp): number {
  return lines.findLastIndex((line, y) => y <= from && pattern.test(line));
}

/** The rows between the two rules around the cursor, if there are such. */
export function rowsBetween(screen: ScreenView, rule: RegExp): { first: number; last: number } | undefined {
  const first = rowAbove(screen, screen.cursor.y, rule) + 1;
  const last = screen.lines.findIndex((line, y) => y >= screen.cursor.y && rule.test(line)) - 1;
  return first === 0 || last < first ? undefined : { first, last };
}

/** True when a row shows nothing from column `x` on, or only a dim placeholder. */
export function isBlankFrom(screen: ScreenView, x: number, y: number): boolean {
  return [...screen.lines[y]!].every((character, column) => column < x || !character.trim() || screen.isDim(column, y));
}

/** The text of a box whose rows have a margin of `margin` columns. Never empty: a box with spaces in it is a draft. */
export function boxText({ lines }: ScreenView, first: number, last: number, margin: number): string {
  const rows = lines.slice(first, last + 1).map((line) => line.slice(margin).trimEnd());
  return rows.join('\n') || ' ';
}

/** The state of a client whose dialogs replace its input box. What `dialog` matches is shown as the question. */
export function stateByRows(
  { lines }: ScreenView,
  hasBox: boolean,
  { dialog, working }: { dialog: RegExp; working: RegExp },
): Observed | undefined {
  const question = hasBox ? undefined : lines.flatMap((line) => dialog.exec(line)?.[0] ?? []).at(-1);
  if (question) return { state: 'blocked', detail: question };
  if (lines.some((line) => working.test(line))) return { state: 'working' };
  return hasBox ? { state: 'idle' } : undefined;
}
