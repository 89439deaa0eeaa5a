// The panels that float over the panes: a dialog and the menu.
import { ACTION_NAMES, ACTIONS } from '../../protocol/actions.ts';
import type { Rect } from '../../pty/types.ts';
import { runAction } from '../actions.ts';
import type { Dialog } from '../dialogs/dialog.ts';
import { bold, dim, plain } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

/** A panel's border and padding, on each side. */
export const PANEL_EDGE = { cols: 2, rows: 1 };
const MENU_COLUMN = 19;
const MAX_MENU_COLUMNS = 4;

/** A dialog lies only over the panes if it fits there, so that the sidebar stays readable. */
export function dialogSurface(view: View, dialog: Dialog, area: Rect): Surface[] {
  if (!dialog.content) return [];
  const { size } = view.state;
  const wanted = dialog.cols ?? size.cols;
  const left = area.cols >= Math.min(wanted, 72) ? area.x : 0;
  const cols = withoutScraps(wanted, size.cols - left);
  const y = size.rows < 20 ? 0 : size.rows < 30 ? 2 : Math.floor(size.rows / 8);
  const rect = { x: (left + size.cols - cols) >> 1, y, cols, rows: size.rows - y - 1 };
  const content = dialog.content({ cols: cols - 2 * PANEL_EDGE.cols, rows: rect.rows - 2 * PANEL_EDGE.rows });
  const click = (point: { y: number }) => {
    dialog.click?.(point.y - PANEL_EDGE.rows);
    view.set();
  };
  return [{ id: 'dialog', rect, drawing: { view: 'panel', tone: 'accent', ...content }, click }];
}

/** Widens a panel to fill the room, if the margin would show only scraps of what lies behind. */
function withoutScraps(wanted: number, room: number): number {
  return room - wanted < 12 ? room : wanted;
}

/** The keys that may follow the prefix, in columns above the footer. */
export function menuSurface(view: View): Surface {
  const { size, keymap } = view.state;
  const actions = ACTION_NAMES.filter((name) => ACTIONS[name].scope === 'menu' && keymap.label(name));
  const across = Math.max(1, Math.min(MAX_MENU_COLUMNS, Math.floor((size.cols - 2 * PANEL_EDGE.cols) / MENU_COLUMN)));
  const down = Math.ceil(actions.length / across);
  const rows = Array.from({ length: down }, (_, y) => ({
    left: actions
      .filter((_, index) => index % down === y)
      .flatMap((name) => {
        const key = keymap.labels(name).padStart(5);
        return [bold(key, 'accent'), plain(` ${ACTIONS[name].short}`.padEnd(MENU_COLUMN - key.length))];
      }),
  }));
  const height = Math.min(down + 2 * PANEL_EDGE.rows, size.rows);
  const cols = withoutScraps(across * MENU_COLUMN + 2 * PANEL_EDGE.cols, size.cols);
  const aside = [dim(`${keymap.label('prefix')} again sends it`)];
  return {
    id: 'menu',
    rect: { x: 0, y: Math.max(0, size.rows - 1 - height), cols, rows: height },
    drawing: { view: 'panel', tone: 'accent', title: [bold('Menu')], aside, rows },
    click({ x, y }) {
      const row = y - PANEL_EDGE.rows;
      const action = rows[row] && actions[Math.floor((x - PANEL_EDGE.cols) / MENU_COLUMN) * down + row];
      view.close();
      if (action) runAction(view, action);
    },
  };
}
