import type { Grid } from '../../pty/grid.ts';
import { renderBlock } from '../../pty/render.ts';
import type { Rect } from '../../pty/types.ts';
import type { Surface } from '../../ui/scene/scene.ts';
import { ansiOf } from '../../ui/views/cells.ts';
import { ink } from './ink-worker.ts';

/** Recent drawings, so that going back and forth between members or menus does not wait for Ink. */
const CACHED_DRAWINGS = 48;

export interface Drawn {
  grid: Grid;
  rect: Rect;
}

/** One viewer's surfaces as cells. Until a changed surface has been drawn, its earlier picture is shown. */
export class Surfaces {
  readonly #cache = new Map<string, Grid | undefined>();
  #wanted: { surface: Surface; key: string }[] = [];
  #drawn = new Map<string, Drawn>();
  #isDrawing = false;

  constructor(
    private readonly hasColour: boolean,
    private readonly onDrawn: () => void,
  ) {}

  get(id: string): Drawn | undefined {
    return this.#drawn.get(id);
  }

  want(surfaces: Surface[]): void {
    this.#wanted = surfaces.map((surface) => {
      const { drawing, rect } = surface;
      const ansi = drawing.view === 'cells' ? ansiOf(drawing.lines, this.hasColour) : undefined;
      const key = JSON.stringify([ansi ?? drawing, rect.cols, rect.rows]);
      if (ansi !== undefined && !this.#cache.has(key)) this.#cache.set(key, renderBlock(ansi, rect));
      return { surface, key };
    });
    this.#collect();
    if (!this.#isDrawing) this.#drawMissing();
  }

  #collect(): void {
    const drawn = new Map<string, Drawn>();
    for (const { surface, key } of this.#wanted) {
      const { id, rect } = surface;
      const grid = this.#cache.get(key);
      if (this.#cache.delete(key)) this.#cache.set(key, grid);
      const picture = grid ? { grid, rect: { ...rect, rows: grid.rows } } : this.#drawn.get(id);
      if (picture) drawn.set(id, picture);
    }
    this.#drawn = drawn;
    for (const key of this.#cache.keys()) {
      if (this.#cache.size > CACHED_DRAWINGS + this.#wanted.length) this.#cache.delete(key);
    }
  }

  /** Draws in rounds, so that the parts of one change appear together and a burst of changes is drawn once. */
  async #drawMissing(): Promise<void> {
    this.#isDrawing = true;
    // Equal drawings, such as a grid's dividers, are drawn once.
    const findMissing = () =>
      [...new Map(this.#wanted.map(({ key, surface }) => [key, surface]))].filter(([key]) => !this.#cache.has(key));
    try {
      for (let missing = findMissing(); missing.length > 0; missing = findMissing()) {
        await Promise.all(missing.map(async ([key, surface]) => this.#cache.set(key, await this.#draw(surface))));
        this.#collect();
        this.onDrawn();
      }
    } finally {
      this.#isDrawing = false;
    }
  }

  async #draw({ drawing, rect: { cols, rows } }: Surface): Promise<Grid | undefined> {
    if (drawing.view === 'cells') return undefined;
    const job = { drawing, cols, rows, hasColour: this.hasColour };
    // A second try runs in a new thread. What fails twice is left undrawn.
    const ansi = (await ink.run(job)) ?? (await ink.run(job));
    return ansi === undefined ? undefined : renderBlock(ansi, { cols, rows: Math.min(rows, ansi.split('\n').length) });
  }
}
