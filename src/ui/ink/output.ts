type Transformer = (line: string, index: number) => string;

/**
 * Takes the place of Ink's own output.js in the bundle. The original splits every text into styled characters and joins
 * them again, which is most of a drawing's time. Here a terminal reads the result, so placing its cursor is enough.
 * No view hides its overflow, so there is no clipping.
 */
export default class Output {
  readonly #rows: string[];

  constructor({ height }: { height: number }) {
    this.#rows = Array.from({ length: height }, () => '');
  }

  write(x: number, y: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    for (const [index, line] of text.split('\n').entries()) {
      if (!line || y + index >= this.#rows.length) continue;
      const styled = transformers.reduce((result, transform) => transform(result, index), line);
      this.#rows[y + index] += `\x1b[${x + 1}G${styled}\x1b[0m`;
    }
  }

  get(): { output: string; height: number } {
    return { output: this.#rows.join('\n'), height: this.#rows.length };
  }
}
