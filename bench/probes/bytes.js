import { setTimeout as sleep } from 'node:timers/promises';
import { onGo } from '../loads/panes.js';

/** For the program's start, and the first whole screen that it draws. */
const START_MS = 500;
const WATCHED_MS = 3000;

/** The kB/s that reach the outer terminal while this pane is shown. */
export async function watchBytes(session, pane) {
  await session.open([onGo(pane)]);
  session.go(pane.name);
  await sleep(START_MS);
  const before = session.terminal.bytes;
  const started = performance.now();
  await sleep(WATCHED_MS);
  const bytes = session.terminal.bytes - before;
  if (bytes === 0) throw new Error("The agent's frames were not drawn.");
  return bytes / (performance.now() - started);
}
