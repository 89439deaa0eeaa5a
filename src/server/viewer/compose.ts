import type { Frame } from '../../pty/frames.ts';
import type { Grid } from '../../pty/grid.ts';
import type { Cursor, Point, Rect } from '../../pty/types.ts';
import { contains } from '../../ui/scene/scene.ts';
import type { Drawn } from './surfaces.ts';

export interface Layers {
  chrome: Drawn[];
  panes: { frame: Frame; rect: Rect; hasCursor: boolean }[];
  overlays: Drawn[];
}

/** Lays everything into `grid`, and returns where the cursor goes. */
export function compose(grid: Grid, { chrome, panes, overlays }: Layers): Cursor {
  let cursor: Cursor = { x: 0, y: 0, visible: false, shape: 0 };
  grid.clear();
  for (const part of chrome) grid.draw(part.grid, part.rect);
  for (const { frame, rect, hasCursor } of panes) {
    const from = cropOf(frame, rect);
    grid.draw(frame.grid, rect, from);
    if (hasCursor)
      cursor = { ...frame.cursor, x: rect.x + frame.cursor.x - from.x, y: rect.y + frame.cursor.y - from.y };
  }
  for (const part of overlays) {
    grid.draw(part.grid, part.rect);
    if (contains(part.rect, cursor)) cursor.visible = false;
  }
  return cursor;
}

/** A pane that is larger than its place shows the part with the cursor. */
export function cropOf({ cursor }: Frame, { cols, rows }: Rect): Point {
  return { x: Math.max(0, cursor.x - cols + 1), y: Math.max(0, cursor.y - rows + 1) };
}
