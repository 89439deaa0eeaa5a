import { Grid } from './grid.ts';
import type { Size } from './types.ts';
import { Xterm } from './xterm.ts';

export interface Row {
  grid: Grid;
  /** Cells up to the last character. */
  length: number;
  /** The line goes on in the next row. */
  wraps: boolean;
}

let scratch: Xterm | undefined;

/** Lays out CR LF terminated ANSI lines in rows of the given width. */
export function renderRows(ansi: string | Uint8Array, cols: number, wrap = true): Row[] {
  scratch ??= new Xterm({ cols, rows: 1 }, 1);
  const xterm = scratch;
  const rows: Row[] = [];
  const take = (row: number) => {
    const grid = new Grid({ cols, rows: 1 });
    rows.push({ grid, ...xterm.readRow(row, grid) });
  };
  xterm.term.reset();
  xterm.term.resize(cols, 1);
  xterm.onEvict = () => take(0);
  if (!wrap) xterm.parse('\x1b[?7l');
  xterm.parse(ansi);
  const { baseY, cursorX } = xterm.term.buffer.normal;
  if (baseY > 0) take(0);
  if (cursorX > 0) take(baseY);
  return rows;
}

/** A block of ANSI text, such as Ink's output, as cells. What does not fit is cut off. */
export function renderBlock(ansi: string, size: Size): Grid {
  const grid = new Grid(size);
  // The spare columns take whatever a disagreement about widths pushes past the edge.
  const rows = renderRows(`${ansi.replaceAll('\n', '\r\n')}\r\n`, size.cols + 2, false);
  for (const [y, row] of rows.entries()) grid.draw(row.grid, { x: 0, y, cols: size.cols, rows: 1 });
  return grid;
}
