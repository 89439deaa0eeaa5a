import type { Rect, Size } from '../../pty/types.ts';

/** Smaller than this, an agent's screen says nothing. Further members go on the next page. */
const MIN_TILE: Size = { cols: 39, rows: 10 };
/** Columns for each row in a tile that looks like a terminal. */
const SHAPE = 3.3;

/** The page of tiles that holds the focused tile. A column is left between tiles for a divider. */
export function tile(count: number, focused: number, area: Rect): { first: number; rects: Rect[] } {
  const maxAcross = Math.max(1, Math.floor((area.cols + 1) / (MIN_TILE.cols + 1)));
  const maxDown = Math.max(1, Math.floor(area.rows / MIN_TILE.rows));
  const first = focused - (focused % (maxAcross * maxDown));
  const shown = Math.min(count - first, maxAcross * maxDown);
  const ideal = Math.round(Math.sqrt((shown * area.rows * SHAPE) / area.cols));
  const down = Math.min(maxDown, shown, Math.max(ideal, Math.ceil(shown / maxAcross)));

  const rects: Rect[] = [];
  for (let row = 0; row < down; row++) {
    const [y, rows] = share(area.rows, down, row);
    const across = Math.ceil((shown - rects.length) / (down - row));
    for (let column = 0; column < across; column++) {
      const [x, cols] = share(area.cols + 1, across, column);
      rects.push({ x: area.x + x, y: area.y + y, cols: cols - 1, rows });
    }
  }
  return { first, rects };
}

function share(total: number, parts: number, index: number): [start: number, length: number] {
  const start = Math.floor((total * index) / parts);
  return [start, Math.floor((total * (index + 1)) / parts) - start];
}
