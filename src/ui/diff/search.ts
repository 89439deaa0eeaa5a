// Plain text to look for, in the lines and the names of the files. Its case counts only if it has a capital.
import type { Patch } from './patch.ts';
import type { Range } from './text.ts';

const MAX_QUERY_LENGTH = 200;
const LINES_BETWEEN_PAUSES = 20;

export class Search {
  readonly query: string;
  /** The lines that match, once `findAll` has run. */
  lines: number[] = [];
  readonly #pattern: RegExp;

  constructor(
    private readonly patch: Patch,
    query: string,
  ) {
    this.query = query.slice(0, MAX_QUERY_LENGTH);
    const flags = this.query === this.query.toLowerCase() ? 'gi' : 'g';
    this.#pattern = new RegExp(this.query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);
  }

  *findAll(): Generator<void, void> {
    for (let index = 0; index < this.patch.length; index++) {
      if (index % LINES_BETWEEN_PAUSES === 0) yield;
      if (this.inLine(index).some(([start]) => start >= 0)) this.lines.push(index);
    }
  }

  /** A match may begin in the piece before, or end in the piece after. */
  inLine(index: number): Range[] {
    const patch = this.patch;
    const { kind, start, end, isRest } = patch.line(index);
    if (kind === 'file') return this.inText(patch.files[patch.fileAt(index)]!.path);
    if (kind === 'hunk') return [];
    const reach = this.query.length - 1;
    const next = patch.line(index + 1);
    const before = isRest ? reach : 0;
    const text = patch.text.slice(start - before, next.isRest ? Math.min(end + reach, next.end) : end);
    return this.inText(text).map(([from, to]) => [from - before, to - before]);
  }

  inText(text: string): Range[] {
    if (text.search(this.#pattern) < 0) return [];
    return [...text.matchAll(this.#pattern)].map(({ index, 0: found }) => [index, index + found.length]);
  }
}
