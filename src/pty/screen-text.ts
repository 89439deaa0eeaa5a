// A pane's visible screen as plain data, which crosses from the terminal host to the server.
import type { Cursor, ScreenView } from './types.ts';

export interface ScreenText {
  /** `blanks` counts the erased cells after the text. `dim` has the columns of the faint cells. */
  rows: [text: string, blanks: number, isContinued: boolean, dim: number[]][];
  cursor: Cursor;
  title: string;
}

export function viewOf({ rows, cursor, title }: ScreenText): ScreenView {
  const lines = rows.map(([text, blanks]) => text + ' '.repeat(blanks));
  return { lines, cursor, title, isDim: (x, y) => Boolean(rows[y]?.[3].includes(x)) };
}

/** The text with the rows of a wrapped line joined. */
export function unwrapped({ rows }: ScreenText): string {
  return rows.map(([text, , isContinued], y) => (y > 0 && !isContinued ? `\n${text}` : text)).join('');
}
