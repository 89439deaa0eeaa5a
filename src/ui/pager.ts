/** Which rows of a long text are in sight. */
export class Pager {
  top = 0;
  /** The last row has been in sight. */
  hasShownEnd = false;
  #size = 1;

  /** The rows to draw, and where they are in the whole, such as `20/85`. */
  show<Row>(rows: Row[], size: number): { shown: Row[]; place: string } {
    this.#size = Math.max(1, size);
    this.top = Math.max(0, Math.min(this.top, rows.length - this.#size));
    const shown = rows.slice(this.top, this.top + this.#size);
    this.hasShownEnd ||= this.top + shown.length === rows.length;
    return { shown, place: `${this.top + shown.length}/${rows.length}` };
  }

  /** Moves by a key's name. */
  scroll(key: string): void {
    const [page, all] = [this.#size, 1e9];
    const steps = {
      up: -1,
      k: -1,
      down: 1,
      j: 1,
      pageup: -page,
      pagedown: page,
      space: page,
      home: -all,
      g: -all,
      end: all,
      G: all,
    };
    this.top += new Map(Object.entries(steps)).get(key) ?? 0;
  }
}
