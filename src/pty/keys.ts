import type { Key, KeyEvent } from './types.ts';

export const SHIFT = 1;
export const ALT = 2;
export const CTRL = 4;
const SUPER = 8;
export const ALL_MODS = 15;

/** In the order that a key's name lists them. */
const MOD_NAMES = [
  ['ctrl', CTRL],
  ['alt', ALT],
  ['shift', SHIFT],
  ['super', SUPER],
] as const;

/** Keys sent as `CSI 1 ; mods LETTER`, or `SS3 LETTER`. */
export const LETTER_KEYS = pairs({
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'begin',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
});

/** Keys sent as `CSI NUMBER ; mods ~`. */
export const TILDE_KEYS = pairs({
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  11: 'f1',
  12: 'f2',
  13: 'f3',
  14: 'f4',
  15: 'f5',
  17: 'f6',
  18: 'f7',
  19: 'f8',
  20: 'f9',
  21: 'f10',
  23: 'f11',
  24: 'f12',
});

/** Named keys that have a character code. */
export const CODE_KEYS = pairs({ 9: 'tab', 13: 'enter', 27: 'escape', 32: 'space', 127: 'backspace' });

export function keyEvent(key: Key): KeyEvent {
  const mods = MOD_NAMES.filter(([, bit]) => key.mods & bit).map(([name]) => `${name}+`);
  return { type: 'key', name: mods.join('') + key.code, ...key };
}

/** The key with a name such as `ctrl+c`, `shift+f2` or `?`. */
export function keyNamed(name: string): KeyEvent {
  const [, prefix = '', code = ''] = /^((?:[a-z]+\+)*)(.+)$/su.exec(name) ?? [];
  const mods = MOD_NAMES.reduce((sum, [mod, bit]) => (prefix.includes(`${mod}+`) ? sum | bit : sum), 0);
  return keyEvent({ code, mods });
}

/** The key that types this character. */
export function keyTyping(character: string): KeyEvent {
  if (character === ' ') return keyEvent({ code: 'space', mods: 0 });
  const code = character.toLowerCase();
  if (code === character || code.length !== character.length) return keyEvent({ code: character, mods: 0 });
  return keyEvent({ code, mods: SHIFT, shifted: character });
}

/** What a key types, leaving Ctrl and Alt aside; undefined for Enter, arrows and the like. */
export function characterOf({ code, mods, shifted }: Key): string | undefined {
  if (code === 'space') return ' ';
  if ([...code].length > 1) return undefined;
  return mods & SHIFT ? (shifted ?? code.toUpperCase()) : code;
}

function pairs(table: Record<string, string>) {
  const entries = Object.entries(table);
  return { byWire: new Map(entries), byCode: new Map(entries.map(([wire, code]) => [code, wire])) };
}
