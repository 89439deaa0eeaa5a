// The list of settings and key bindings, in which the person changes them.
import { ACTION_NAMES, ACTIONS, type ActionName, hasKeyForEachSlot } from '../../protocol/actions.ts';
import { PERMISSIONS } from '../../protocol/members.ts';
import type { Settings } from '../../protocol/settings.ts';
import { SETTING_HELP } from '../../protocol/settings-help.ts';
import { oneLine } from '../../protocol/text.ts';
import { keyNameOf } from '../keymap.ts';
import { bold, hints, plain } from '../surface.ts';
import type { View } from '../view.ts';
import type { Choice, Dialog } from './dialog.ts';
import { keyRow } from './help.ts';
import { type Item, openList } from './list.ts';

type Setting = [name: keyof Settings & keyof typeof SETTING_HELP, label: string, values: readonly unknown[]];

export function openSettings(view: View): void {
  const clients = view.host.agentClients().map(({ name }) => name);
  const choices: Setting[] = [
    ['forcedClient', 'Forced summon client', [null, ...clients.sort()]],
    ['permissions', 'Permissions of new members', PERMISSIONS],
    ['mouse', 'Mouse', [true, false]],
    ['bell', 'Bell when something needs you', [true, false]],
    ['notifications', 'Desktop notifications', [true, false]],
    ['historyLines', 'Lines of history for new members', [1000, 10_000, 50_000, 100_000]],
  ];
  const list: Dialog = openList(view, {
    title: 'Settings',
    cols: 80,
    filter: 'type to search',
    empty: 'No setting matches.',
    items: () => [
      ...choices.map((choice) => choiceItem(view, choice)),
      ...ACTION_NAMES.map((action) => keyItem(view, action, list)),
    ],
  });
}

function choiceItem(view: View, [name, label, values]: Setting): Item {
  const value = view.state.snapshot.settings[name];
  const shown = typeof value === 'boolean' ? (value ? 'on' : 'off') : oneLine(String(value ?? 'none'));
  const change = () => view.host.changeSetting([name], values[(values.indexOf(value) + 1) % values.length]);
  const note = `${SETTING_HELP[name]}. Saved in ${view.host.settingsPath}`;
  return {
    id: `setting ${name}`,
    left: [plain(label)],
    right: [bold(shown)],
    note,
    keys: [['enter', 'change', change]],
  };
}

function keyItem(view: View, action: ActionName, list: Dialog): Item {
  const keys: Choice[] = [['enter', 'rebind', () => rebind(view, action, list)]];
  if (action in view.state.snapshot.settings.keys) {
    keys.push(['Ctrl+R', 'restore', () => view.host.changeSetting(['keys', action], undefined)]);
  }
  return { id: action, ...keyRow(view.state.keymap, action), keys };
}

function rebind(view: View, action: ActionName, list: Dialog): void {
  const isSeries = hasKeyForEachSlot(action);
  const ask = isSeries ? 'Press the key for slot 1, such as Alt+1. The other eight follow it.' : 'Press the new key.';
  view.open({
    cols: 56,
    takesEveryKey: true,
    content: () => ({
      title: [bold(ACTIONS[action].help)],
      rows: [],
      notes: [[plain(ask)], [], hints([['Esc', 'cancel']])],
    }),
    type(typing) {
      const key = keyNameOf(typing);
      view.open(list);
      if (key === 'escape' || !key) return;
      view.attempt(() => {
        if (isSeries && !/(?<!\d)1$/.test(key)) throw new Error('The key for slot 1 must end in 1.');
        const keys = isSeries ? Array.from({ length: 9 }, (_, index) => `${key.slice(0, -1)}${index + 1}`) : [key];
        const { scope } = ACTIONS[action];
        const owner = ACTION_NAMES.find(
          (other) =>
            other !== action && ACTIONS[other].scope === scope && view.state.keymap.keysOf(other).includes(key),
        );
        view.host.changeSetting(['keys', action], keys);
        return owner && `That key was taken from "${ACTIONS[owner].help}".`;
      });
    },
  });
}
