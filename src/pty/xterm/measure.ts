import { DIM } from '../style.ts';
import type { Xterm } from '../xterm.ts';
import { coreOf, LINE_WORDS } from './core.ts';

/** How many cells of a row are in use, and which of them are faint. xterm's public way makes an object for each cell. */
export function measureRow({ term }: Pick<Xterm, 'term'>, row: number): { length: number; dim: number[] } {
  const line = coreOf(term)._bufferService.buffer.lines.get(row);
  const length = Math.min(line.getTrimmedLength(), term.cols);
  const dim: number[] = [];
  for (let x = 0; x < length; x++) if (line._data[x * LINE_WORDS + 2]! & DIM) dim.push(x);
  return { length, dim };
}
