import type { Point, Rect } from '../../pty/types.ts';
import type { Cells, Drawing } from '../surface.ts';

/** A part of the screen that crew draws. A panel takes only as many of its rows as it needs. */
export interface Surface {
  id: string;
  rect: Rect;
  drawing: Drawing | Cells;
  /** A click at a point within it. */
  click?(point: Point): void;
}

/** Where everything goes. Overlays lie on the panes, the last on top. */
export interface Scene {
  panes: { name: string; rect: Rect }[];
  chrome: Surface[];
  overlays: Surface[];
  /** The scene shows an age, so it must be built again as time passes. */
  showsAge: boolean;
}
