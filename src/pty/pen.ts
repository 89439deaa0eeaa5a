import type { Grid } from './grid.ts';
import { CELL_WORDS, hyperlink, LINK, RESET, restyle } from './style.ts';

/** Follows a terminal's current style and link, so that only changes are written. */
export class Pen {
  #fg = 0;
  #bg = 0;
  #ext = 0;
  #link = '';

  /** What to write so that the next character looks like this cell. */
  changeTo(grid: Grid, cell: number): string {
    const at = cell * CELL_WORDS;
    const fg = grid.words[at + 1]!;
    const bg = grid.words[at + 2]!;
    const ext = grid.words[at + 3]! & ~LINK;
    const link = grid.linkAt(cell);
    let change = '';
    if (fg !== this.#fg || bg !== this.#bg || ext !== this.#ext)
      change = restyle(this.#fg, this.#bg, this.#ext, fg, bg, ext);
    if (link !== this.#link) change += hyperlink(link);
    this.#fg = fg;
    this.#bg = bg;
    this.#ext = ext;
    this.#link = link;
    return change;
  }

  get hasLink(): boolean {
    return this.#link !== '';
  }

  /** What to write to return to plain text. */
  reset(): string {
    const change = (this.#fg || this.#bg || this.#ext ? RESET : '') + (this.#link ? hyperlink('') : '');
    this.#fg = this.#bg = this.#ext = 0;
    this.#link = '';
    return change;
  }
}
