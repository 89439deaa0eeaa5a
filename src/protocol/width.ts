// How many columns a text takes in a terminal, and where it breaks into rows.
import { eastAsianWidth } from 'get-east-asian-width';
import { nameOfUnseen, UNSEEN } from './diff.ts';

const ASCII = /^[ -~]*$/;
/** What a terminal draws as one character: a flag, or any other with its accents, skin tone and joined emoji. */
const CLUSTERS = /\p{RI}{2}|.(?:\p{M}|\p{EMod}|\u200d\p{ExtPict}?)*/gsu;
/** Marks old enough that every terminal knows them to take no room. */
const ZERO_WIDTH = /(?!^)(?=[\u0300-\u07ff\u0900-\u0bff\u0e00-\u0e7f])\p{Mn}/gu;

/** Breaks a line between words where it can, and loses nothing. The rows after the first begin with `indent` spaces. */
export function wrap(line: string, cols: number, indent = 0): string[] {
  const text = line.replace(UNSEEN, nameOfUnseen);
  const margin = ' '.repeat(Math.max(0, Math.min(indent, cols - 2)));
  return rowRanges(text, cols, indent).map(([start, end]) => (start > 0 ? margin : '') + text.slice(start, end));
}

export function wrapText(text: string, cols: number): string[] {
  return text
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => wrap(line, cols));
}

/** Where each row starts and ends. A row ends after a space, unless that leaves the share `maxGap` of it empty. */
export function rowRanges(text: string, cols: number, indent = 0, maxGap = 1): [start: number, end: number][] {
  const margin = Math.max(0, Math.min(indent, cols - 2));
  const rows: [number, number][] = [];
  let start = 0;
  do {
    const full = endOfRow(text, start, start > 0 ? cols - margin : cols);
    const word = start + text.slice(start, full).lastIndexOf(' ') + 1;
    const end = full < text.length && word > indent && full - word < (full - start) * maxGap ? word : full;
    rows.push([start, end]);
    start = end;
  } while (start < text.length);
  return rows;
}

/** Where a row that begins at `start` is full. It takes one character at least. */
function endOfRow(text: string, start: number, width: number): number {
  if (ASCII.test(text.slice(start, start + width + 1))) return Math.min(text.length, start + Math.max(1, width));
  let [end, room] = [start, width];
  for (const [character] of text.slice(start).matchAll(CLUSTERS)) {
    room -= columnsOfCluster(character);
    if (room < 0 && end > start) break;
    end += character.length;
  }
  return end;
}

export function columnsOf(text: string): number {
  return ASCII.test(text) ? text.length : text.match(CLUSTERS)!.reduce((sum, part) => sum + columnsOfCluster(part), 0);
}

/** In doubt the width is two, so that a row may end early but never overflows. */
function columnsOfCluster(cluster: string): number {
  const base = cluster.length > 1 ? cluster.replace(ZERO_WIDTH, '') : cluster;
  return base.length > 1 ? 2 : eastAsianWidth(base.charCodeAt(0));
}
