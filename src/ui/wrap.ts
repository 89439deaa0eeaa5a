import { nameOfUnseen, UNSEEN } from '../protocol/diff.ts';
import { endOfRow } from './width.ts';

/** Breaks a line between words where it can, and loses nothing. The rows after the first begin with `indent` spaces. */
export function wrap(line: string, cols: number, indent = 0): string[] {
  const text = line.replace(UNSEEN, nameOfUnseen);
  const margin = ' '.repeat(Math.max(0, Math.min(indent, cols - 2)));
  const rows: string[] = [];
  let start = 0;
  do {
    const lead = start > 0 ? margin : '';
    const full = endOfRow(text, start, cols - lead.length);
    const word = start + text.slice(start, full).lastIndexOf(' ') + 1;
    const end = full < text.length && word > Math.max(start, indent) ? word : full;
    rows.push(lead + text.slice(start, end));
    start = end;
  } while (start < text.length);
  return rows;
}

export function wrapText(text: string, cols: number): string[] {
  return text
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => wrap(line, cols));
}
