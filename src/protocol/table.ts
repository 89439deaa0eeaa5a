import type { Words } from './command.ts';
import { formatAge, oneLine } from './text.ts';
import { columnsOf } from './width.ts';

/** Aligned columns, with every cell on one line and free of control characters. */
export function table(rows: string[][], indent = ''): string {
  const widths: number[] = [];
  const measure = (cell: string, column: number) => {
    const text = oneLine(cell, 4096);
    widths[column] = Math.max(widths[column] ?? 0, columnsOf(text));
    return text;
  };
  const addCell = (line: string, cell: string, column: number) =>
    line + cell + ' '.repeat(widths[column]! + 2 - columnsOf(cell));
  return rows
    .map((row) => row.map(measure))
    .map((row) => `${row.reduce(addCell, indent).trimEnd()}\n`)
    .join('');
}

/** Each text on one line, free of control characters. */
export function lines(texts: string[]): string {
  return texts.map((text) => `${oneLine(text, 4096)}\n`).join('');
}

/** A table under its head, or else a note that says how to fill it. */
export function listing(head: string[], rows: string[][], empty: string): Words {
  return rows.length > 0 ? { out: table([head, ...rows]) } : { note: empty };
}

export const age = (since: number): string => formatAge(Date.now() - since);
