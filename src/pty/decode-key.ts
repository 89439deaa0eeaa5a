import { ALL_MODS, CODE_KEYS, CTRL, keyTyping, LETTER_KEYS, SHIFT, TILDE_KEYS } from './keys.ts';
import type { Key } from './types.ts';

/** The kitty protocol numbers the keypad from here, in this order. */
const FIRST_KEYPAD_CODE = 57_399;
const KEYPAD = [
  ...'0123456789./*-+',
  ...'enter = , left right up down pageup pagedown home end insert delete begin'.split(' '),
];
const KEY_RELEASE = 3;
/** rxvt and the Linux console send Shift+F3 to Shift+F10 as the keys F13 to F20. */
const SHIFTED_F_KEYS = [25, 26, 28, 29, 31, 32, 33, 34];
const RXVT_MODS: Record<string, number> = { $: SHIFT, '^': CTRL, '@': CTRL | SHIFT };

/** A single character, which may be a control. */
export function decodeCharacter(character: string): Key {
  const code = character.codePointAt(0)!;
  const named = CODE_KEYS.byWire.get(String(code));
  if (named) return { code: named, mods: 0 };
  if (code === 0) return { code: 'space', mods: CTRL };
  if (code < 0x20) return { code: String.fromCharCode(code + 0x40).toLowerCase(), mods: CTRL };
  const { code: letter, mods, shifted } = keyTyping(character);
  return { code: letter, mods, shifted };
}

/** A CSI or SS3 sequence, by its parameters and final character. Undefined when it is no key press. */
export function decodeSequence(params: string, final: string): Key | undefined {
  const [first = [], second = [], third = []] = params.split(';').map((param) => param.split(':').map(Number));
  const [number = 0, shifted, base] = first;
  if (second[1] === KEY_RELEASE || Number.isNaN(number)) return undefined;
  const mods = ((second[0] || 1) - 1) & ALL_MODS;

  // With Ctrl held, a key of a non-Latin layout stands for the Latin key in its place.
  if (final === 'u') return fromCode(mods & CTRL && base && number > 0x7f ? base : number, mods, shifted);
  if (final === '~' && number === 27) return fromCode(third[0] ?? 0, mods);
  if (final === 'Z') return { code: 'tab', mods: mods | SHIFT };
  if (final === '~' && SHIFTED_F_KEYS.includes(number)) {
    return { code: `f${SHIFTED_F_KEYS.indexOf(number) + 3}`, mods: mods | SHIFT };
  }
  if (final === '~' || final in RXVT_MODS) {
    const code = TILDE_KEYS.byWire.get(String(number));
    return code ? { code, mods: mods | (RXVT_MODS[final] ?? 0) } : undefined;
  }
  const code = LETTER_KEYS.byWire.get(final);
  return code && number <= 1 ? { code, mods } : undefined;
}

function fromCode(number: number, mods: number, shifted?: number): Key | undefined {
  const named = CODE_KEYS.byWire.get(String(number === 8 ? 127 : number)) ?? KEYPAD[number - FIRST_KEYPAD_CODE];
  if (named) return { code: named, mods };
  // The rest of the private use area is media and modifier keys.
  if (!isCharacter(number) || (number >= 0xe000 && number <= 0xf8ff)) return undefined;
  const key = decodeCharacter(String.fromCodePoint(number));
  if (shifted && isCharacter(shifted)) key.shifted = String.fromCodePoint(shifted);
  return { ...key, mods: key.mods | mods };
}

function isCharacter(number: number): boolean {
  return Number.isInteger(number) && number >= 0x20 && number <= 0x10ffff;
}
