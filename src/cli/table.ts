import { oneLine } from '../protocol/text.ts';

/** Aligned columns, with every cell on one line and free of control characters. */
export function table(rows: string[][], indent = ''): string {
  const clean = rows.map((row) => row.map((cell) => oneLine(cell, 4096)));
  const widths = clean[0]?.map((_, column) => Math.max(...clean.map((row) => row[column]?.length ?? 0))) ?? [];
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column]!)).join('  ');
  return clean.map((row) => `${indent}${line(row).trimEnd()}\n`).join('');
}
