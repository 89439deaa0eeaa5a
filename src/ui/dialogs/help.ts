// The list of all keys.
import { ACTION_NAMES, ACTIONS, type ActionName } from '../../protocol/actions.ts';
import type { Keymap } from '../keymap.ts';
import { bold, dim, plain, type Row } from '../surface.ts';
import type { View } from '../view.ts';
import { openList } from './list.ts';

export function openHelp(view: View): void {
  openList(view, {
    title: 'Keys',
    cols: 80,
    filter: 'type to search',
    empty: 'No key matches.',
    items: () =>
      ACTION_NAMES.map((action) => ({
        id: action,
        ...keyRow(view.state.keymap, action),
        // A narrow window cuts the longer rows.
        note: view.state.size.cols < 80 ? ACTIONS[action].help : undefined,
      })),
  });
}

export function keyRow(keymap: Keymap, action: ActionName): Row {
  const { scope, help } = ACTIONS[action];
  const before = { direct: '', menu: `${keymap.label('prefix')} `, scroll: '', diff: '' }[scope];
  const place = { direct: '', menu: '', scroll: 'Scrolling: ', diff: 'Diff: ' }[scope];
  return { left: [dim(place), plain(help)], right: [dim(before), bold(keymap.labels(action) || 'none', 'accent')] };
}
