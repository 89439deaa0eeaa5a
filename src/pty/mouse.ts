import type { IModes } from '@xterm/headless';
import type { Mouse } from './types.ts';

const MODS = 28;
const MOTION = 32;
const NO_BUTTON = 3;
const WHEEL = 64;
/** The old encoding has one byte for each number. */
const MAX_LEGACY_NUMBER = 223;

export function decodeMouse(code: number, column: number, row: number, isRelease: boolean): Mouse {
  const button = code & ~(MODS | MOTION);
  const action = code & MOTION ? 'move' : isRelease || button === NO_BUTTON ? 'release' : 'press';
  return { action, button, mods: code & MODS, x: column - 1, y: row - 1 };
}

/** The report for a program that tracks the mouse this way; empty when it did not ask for this event. */
export function encodeMouse(mouse: Mouse, tracking: IModes['mouseTrackingMode'], isSgr: boolean): Buffer {
  const { action, button, x, y } = mouse;
  const isWanted = {
    none: false,
    x10: action === 'press' && button < WHEEL,
    vt200: action !== 'move',
    drag: action !== 'move' || button !== NO_BUTTON,
    any: true,
  }[tracking];
  if (!isWanted) return Buffer.alloc(0);
  const flags = (tracking === 'x10' ? 0 : mouse.mods) | (action === 'move' ? MOTION : 0);
  if (isSgr) return Buffer.from(`\x1b[<${button | flags};${x + 1};${y + 1}${action === 'release' ? 'm' : 'M'}`);
  const numbers = [(action === 'release' ? NO_BUTTON : button) | flags, x + 1, y + 1];
  if (numbers.some((number) => number > MAX_LEGACY_NUMBER)) return Buffer.alloc(0);
  return Buffer.from([0x1b, 0x5b, 0x4d, ...numbers.map((number) => number + 32)]);
}
