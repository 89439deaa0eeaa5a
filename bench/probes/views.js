import { setTimeout as sleep } from 'node:timers/promises';

export const FRAME = { label: 'a frame at 60 Hz', ms: 1000 / 60 };
export const MENU = '\x1b[24~';
/** As kitty's protocol spells it, which needs no wait to tell it from the start of a sequence. */
const ESCAPE = '\x1b[27u';
/** A program counts as starting for three seconds, and the dashboard changes once more after that. */
export const look = () => sleep(3500);

/** Milliseconds from a view's key in the menu to the view's last byte. It is closed, or toggled, again. */
export async function timeView({ terminal }, key) {
  await terminal.timeFrame(MENU);
  const time = await terminal.timeFrame(key);
  await terminal.timeFrame('cgw'.includes(key) ? MENU + key : ESCAPE);
  return time;
}
