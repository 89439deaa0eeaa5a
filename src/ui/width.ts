// How many columns a text takes in a terminal.
import { eastAsianWidth } from 'get-east-asian-width';

const ASCII = /^[ -~]*$/;
/** What a terminal draws as one character: a flag, or any other with its accents, skin tone and joined emoji. */
const CLUSTERS = /\p{RI}{2}|.(?:\p{M}|\p{EMod}|\u200d\p{ExtPict}?)*/gsu;
/** Marks old enough that every terminal knows them to take no room. */
const ZERO_WIDTH = /(?!^)(?=[\u0300-\u07ff\u0900-\u0bff\u0e00-\u0e7f])\p{Mn}/gu;

/** Where a row that begins at `start` is full. It takes one character at least. */
export function endOfRow(text: string, start: number, width: number): number {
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

/** In doubt it is two, so that a row may end early but nothing falls off the edge. */
function columnsOfCluster(cluster: string): number {
  const base = cluster.length > 1 ? cluster.replace(ZERO_WIDTH, '') : cluster;
  return base.length > 1 ? 2 : eastAsianWidth(base.charCodeAt(0));
}
