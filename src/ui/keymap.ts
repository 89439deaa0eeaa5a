import {
  ACTION_NAMES,
  ACTIONS,
  type ActionName,
  type Bindings,
  hasKeyForEachSlot,
  type Scope,
} from '../protocol/actions.ts';
import { keyLabel } from '../protocol/key-names.ts';
import type { Typing } from '../pty/types.ts';

interface Binding {
  action: ActionName;
  /** Which of the action's keys it is. */
  index: number;
}

/** The one source of what keys do, and of how hints, help and the manual name them. */
export class Keymap {
  readonly #byKey = new Map<string, Binding>();

  constructor(private readonly bindings: Bindings) {
    // The person's own bindings come last, so they take a key away from its default.
    const names = ACTION_NAMES.toSorted((a, b) => Number(a in bindings) - Number(b in bindings));
    for (const action of names) {
      const { scope, keys } = ACTIONS[action];
      for (const [index, key] of (bindings[action] ?? keys).entries())
        this.#byKey.set(`${scope} ${key}`, { action, index });
    }
  }

  find(scope: Scope, typing: Typing): Binding | undefined {
    return this.#byKey.get(`${scope} ${keyNameOf(typing)}`);
  }

  /** The keys that crew takes while a member has the focus. An attached view takes only the prefix. */
  directKeys(isAttached: boolean): string[] {
    const actions = ACTION_NAMES.filter((action) =>
      isAttached ? action === 'prefix' : ACTIONS[action].scope === 'direct',
    );
    return actions.flatMap((action) => this.keysOf(action));
  }

  keysOf(action: ActionName): string[] {
    const { scope, keys } = ACTIONS[action];
    return (this.bindings[action] ?? keys).filter((key) => this.#byKey.get(`${scope} ${key}`)?.action === action);
  }

  /** One key of an action, or nothing when it has none. */
  label(action: ActionName, index = 0): string {
    const key = (this.bindings[action] ?? ACTIONS[action].keys)[index];
    return key && this.keysOf(action).includes(key) ? keyLabel(key) : '';
  }

  /** All of an action's keys: `F12, Ctrl+\` or `F1–F9`. */
  labels(action: ActionName): string {
    const labels = this.keysOf(action).map(keyLabel);
    if (!hasKeyForEachSlot(action) || labels.length < 3) return labels.join(', ');
    return `${labels[0]}–${labels.at(-1)!.replace(/^.*\+(?=.)/, '')}`;
  }

  /** What to press from a pane, prefix included: `F12 a`. */
  chord(action: ActionName): string {
    const label = this.label(action);
    return label && ACTIONS[action].scope === 'menu' ? `${this.label('prefix')} ${label}` : label;
  }
}

/** The name that bindings use for a key or a single character. */
export function keyNameOf(typing: Typing): string {
  if (typing.type === 'key') return typing.name;
  return typing.type === 'paste' ? '' : typing.text === ' ' ? 'space' : typing.text;
}
