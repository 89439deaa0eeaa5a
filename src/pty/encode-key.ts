import { ALT, CODE_KEYS, CTRL, characterOf, LETTER_KEYS, SHIFT, TILDE_KEYS } from './keys.ts';
import type { Key } from './types.ts';

interface KeyModes {
  /** Flags of the kitty keyboard protocol. */
  kitty: number;
  modifyOtherKeys: number;
  applicationCursor: boolean;
}

const DISAMBIGUATE = 1;
const ALTERNATE_KEYS = 4;
export const ALL_KEYS = 8;
const WITH_TEXT = 16;
/** Each control code, with the keys other than letters that send it with Ctrl, as on a VT220. */
const CONTROLS = Object.entries({ 0: ' @2', 27: '[3', 28: '\\4', 29: ']5', 30: '^~6', 31: '_-/7', 127: '?8' });
const CONTROL_BY_KEY = new Map(CONTROLS.flatMap(([code, keys]) => Array.from(keys, (key) => [key, Number(code)])));

/** The bytes that a program in these modes expects for a key. */
export function encodeKey(key: Key, modes: KeyModes): string {
  const isKitty = (modes.kitty & (DISAMBIGUATE | ALL_KEYS)) !== 0;
  const functional = encodeFunctional(key, modes.applicationCursor, isKitty);
  if (functional) return functional;
  const number = Number(CODE_KEYS.byCode.get(key.code) ?? key.code.codePointAt(0));
  if (isKitty) return encodeKitty(key, number, modes.kitty);
  if (needsOtherKeys(key, modes.modifyOtherKeys)) {
    return `\x1b[27;${key.mods + 1};${characterOf(key)?.codePointAt(0) ?? number}~`;
  }
  return (key.mods & ALT ? '\x1b' : '') + encodeLegacy(key, number);
}

function encodeFunctional({ code, mods }: Key, applicationCursor: boolean, isKitty: boolean): string | undefined {
  // The kitty protocol drops the letter form of F3, which reads like a cursor position report.
  const letter = isKitty && code === 'f3' ? undefined : LETTER_KEYS.byCode.get(code);
  if (letter && mods) return `\x1b[1;${mods + 1}${letter}`;
  if (letter) return `\x1b${!isKitty && (applicationCursor || code.startsWith('f')) ? 'O' : '['}${letter}`;
  const number = TILDE_KEYS.byCode.get(code);
  return number && `\x1b[${number}${mods ? `;${mods + 1}` : ''}~`;
}

function encodeKitty(key: Key, number: number, flags: number): string {
  const character = characterOf(key);
  const text = key.mods & ~SHIFT ? undefined : character;
  if (!(flags & ALL_KEYS)) {
    if (text) return text;
    if (key.mods === 0 && key.code !== 'escape') return String.fromCharCode(number);
  }
  const shifted = character?.codePointAt(0);
  const alternate = flags & ALTERNATE_KEYS && shifted && shifted !== number ? `:${shifted}` : '';
  const mods = key.mods ? key.mods + 1 : '';
  const rest = flags & WITH_TEXT && text ? `;${mods};${shifted}` : mods && `;${mods}`;
  return `\x1b[${number}${alternate}${rest}u`;
}

/** Level 2 reports every modified key; level 1 only those that would otherwise look unmodified. */
function needsOtherKeys(key: Key, level: number): boolean {
  const character = characterOf(key);
  if (level === 0 || key.mods === 0 || (key.mods === SHIFT && (character || key.code === 'tab'))) return false;
  if (level >= 2) return true;
  return character ? (key.mods & CTRL) !== 0 && controlOf(character) === undefined : key.mods !== ALT;
}

function encodeLegacy(key: Key, number: number): string {
  // Every agent client takes a line feed as "new line, do not send".
  if (key.code === 'enter' && key.mods & SHIFT) return '\n';
  if (key.code === 'tab' && key.mods & SHIFT) return '\x1b[Z';
  if (key.code === 'backspace' && key.mods & CTRL) return '\b';
  const character = characterOf(key) ?? String.fromCharCode(number);
  const control = key.mods & CTRL ? controlOf(character) : undefined;
  return control === undefined ? character : String.fromCharCode(control);
}

function controlOf(character: string): number | undefined {
  return /^[a-z]$/i.test(character) ? character.charCodeAt(0) & 0x1f : CONTROL_BY_KEY.get(character);
}
