import type { Frame } from '../../pty/frames.ts';
import { Grid } from '../../pty/grid.ts';
import type { Cursor, Point, Rect, RowRange, Size } from '../../pty/types.ts';
import { contains } from '../../ui/scene/scene.ts';
import type { Drawn } from './surfaces.ts';

interface Layers {
  chrome: Drawn[];
  panes: { frame: Frame; rect: Rect; hasCursor: boolean }[];
  overlays: Drawn[];
}

interface Layer extends Drawn, Pick<Frame, 'change'> {
  crop?: Point;
}

/** Lays a viewer's layers into one grid. Only the rows that may have changed since the last time are laid again. */
export class Composer {
  #grid: Grid | undefined;
  #laid: Layer[] = [];

  compose(size: Size, { chrome, panes, overlays }: Layers): Frame & { change: RowRange } {
    let cursor: Cursor = { x: 0, y: 0, visible: false, shape: 0 };
    const layers: Layer[] = [...chrome];
    for (const { frame, rect, hasCursor } of panes) {
      const crop = cropOf(frame, rect);
      layers.push({ grid: frame.grid, change: frame.change, rect, crop });
      if (hasCursor)
        cursor = { ...frame.cursor, x: rect.x + frame.cursor.x - crop.x, y: rect.y + frame.cursor.y - crop.y };
    }
    layers.push(...overlays);
    if (overlays.some(({ rect }) => contains(rect, cursor))) cursor.visible = false;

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
export function cropOf({ cursor }: Frame, { cols, rows }: Rect): Point {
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
