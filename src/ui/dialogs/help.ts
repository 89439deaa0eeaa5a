import { ACTION_NAMES, ACTIONS, type ActionName } from '../../protocol/actions.ts';
import type { Keymap } from '../keymap.ts';
import { bold, dim, plain, type Row } from '../surface.ts';
import type { View } from '../view.ts';
import { ListDialog } from './list.ts';

export function openHelp(view: View): void {
  const list = new ListDialog(view, {
    title: 'Keys',
    cols: 80,
    filter: 'type to search',
    empty: 'No key matches.',
    items: () => ACTION_NAMES.map((action) => ({ id: action, ...keyRow(view.state.keymap, action) })),
  });
  view.open(list);
}

export function keyRow(keymap: Keymap, action: ActionName): Row {
  const { scope, help } = ACTIONS[action];
  const before = { direct: '', menu: `${keymap.label('prefix')} `, scroll: 'scroll: ' }[scope];
  const keys = keymap.labels(action) || 'none';
  return { left: [dim(before), bold(`${keys.padEnd(21 - before.length)} `, 'accent'), plain(help)] };
}
