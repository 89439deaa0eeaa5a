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
    if (key === 'up' || key === 'k') this.top--;
    else if (key === 'down' || key === 'j') this.top++;
    else if (key === 'pageup') this.top -= this.#size;
    else if (key === 'pagedown' || key === 'space') this.top += this.#size;
    else if (key === 'home' || key === 'g') this.top = 0;
    else if (key === 'end' || key === 'G') this.top = Number.POSITIVE_INFINITY;
  }
}
