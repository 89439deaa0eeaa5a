import type { Frame } from '../frames.ts';
import { Grid } from '../grid.ts';
import { type Cursor, contains, type Point, type Rect, type RowRange, type Size } from '../types.ts';

/** Cells in their place. A layer with a cursor is cropped to show it. */
export interface Placed extends Pick<Frame, 'grid' | 'change'> {
  rect: Rect;
  cursor?: Cursor;
  /** The terminal's cursor is this layer's. */
  hasCursor?: boolean;
}

type Layer = Placed & { crop?: Point };

/** Lays a viewer's layers into one grid. Only the rows that may have changed since the last time are laid again. */
export class Composer {
  #grid: Grid | undefined;
  #laid: Layer[] = [];

  compose(size: Size, placed: Placed[]): Frame & { change: RowRange } {
    let cursor: Cursor = { x: 0, y: 0, visible: false, shape: 0 };
    const layers = placed.map(({ grid, change, rect, cursor: own, hasCursor }): Layer => {
      const crop = own && cropOf({ cursor: own }, rect);
      if (own && crop && hasCursor) cursor = { ...own, x: rect.x + own.x - crop.x, y: rect.y + own.y - crop.y };
      else if (contains(rect, cursor)) cursor.visible = false;
      return { grid, change, rect, crop };
    });

    const grid = this.#grid?.hasSize(size) ? this.#grid : new Grid(size);
    const change = grid === this.#grid ? changedRows(this.#laid, layers, size.rows) : { from: 0, to: size.rows };
    grid.clear(change);
    for (const layer of layers) grid.draw(layer.grid, layer.rect, layer.crop, change);
    this.#grid = grid;
    this.#laid = layers;
    return { grid, cursor, change };
  }
}

/** The top left of what is shown of a pane. A pane that is larger than its place shows the part with the cursor. */
export function cropOf({ cursor }: Pick<Frame, 'cursor'>, { cols, rows }: Rect): Point {
  return { x: Math.max(0, cursor.x - cols + 1), y: Math.max(0, cursor.y - rows + 1) };
}

function changedRows(before: Layer[], now: Layer[], height: number): RowRange {
  if (before.length !== now.length) return { from: 0, to: height };
  let from = height;
  let to = 0;
  for (const [index, { grid, rect, crop, change }] of now.entries()) {
    const old = before[index]!;
    if (rect !== old.rect || crop?.x !== old.crop?.x || crop?.y !== old.crop?.y) return { from: 0, to: height };
    if (grid === old.grid && change === old.change) continue;
    const isNext = grid === old.grid && change?.number === old.change!.number! + 1;
    const top = rect.y - (crop?.y ?? 0);
    from = Math.min(from, isNext ? top + change.from : rect.y);
    to = Math.max(to, isNext ? top + change.to : rect.y + rect.rows);
  }
  return { from: Math.max(0, from), to: Math.min(to, height) };
}
