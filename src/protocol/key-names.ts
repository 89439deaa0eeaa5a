const MODIFIERS = ['ctrl', 'alt', 'shift', 'super'];
const NAMED =
  /^(enter|escape|tab|space|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f([1-9]|1[0-2]))$/;
const MODIFIER_ALIASES = { c: 'ctrl', control: 'ctrl', m: 'alt', meta: 'alt', option: 'alt', s: 'shift', cmd: 'super' };
const KEY_ALIASES = {
  esc: 'escape',
  return: 'enter',
  bspace: 'backspace',
  del: 'delete',
  pgup: 'pageup',
  pgdn: 'pagedown',
};
const ALIASES = new Map(Object.entries({ ...MODIFIER_ALIASES, ...KEY_ALIASES }));
const LABELS = new Map(
  Object.entries({ escape: 'Esc', pageup: 'PgUp', pagedown: 'PgDn', up: '↑', down: '↓', left: '←', right: '→' }),
);

/** One spelling for each key: `Ctrl+B` and tmux's `C-b` are both `ctrl+b`. Undefined when it names no key. */
export function normalizeKey(spelling: string): string | undefined {
  const [, prefix = '', last = ''] = /^((?:[a-z]+ ?[+-] ?)*)(.+)$/isu.exec(spelling.trim()) ?? [];
  const alias = (word: string) => ALIASES.get(word.toLowerCase()) ?? word.toLowerCase();
  const mods = (prefix.match(/[a-z]+/gi) ?? []).map(alias);
  const isCharacter = [...last].length === 1;
  if (mods.some((mod) => !MODIFIERS.includes(mod)) || !(isCharacter || NAMED.test(alias(last)))) return undefined;
  if (isCharacter && mods.every((mod) => mod === 'shift')) return mods.length > 0 ? last.toUpperCase() : last;
  return [...MODIFIERS.filter((mod) => mods.includes(mod)), isCharacter ? last.toLowerCase() : alias(last)].join('+');
}

/** A normalized key as it is shown: `Shift+F2`. */
export function keyLabel(key: string): string {
  if ([...key].length === 1) return key;
  return key.replace(/[a-z]+\d*/g, (word) => LABELS.get(word) ?? word[0]!.toUpperCase() + word.slice(1));
}
