import { setTimeout as sleep } from 'node:timers/promises';
import { pssBytes } from '../harness/processes.js';
import { HISTORY_LINES } from '../harness/size.js';
import { printingPane, times } from '../loads/panes.js';
import { fullHistory } from '../loads/texts.js';

export const SETTLE_MS = 4000;

export const MEMORY_NOTE =
  `Memory: PSS of all the multiplexer's processes, ${SETTLE_MS / 1000} s after the last line. ` +
  "Node's own code is shared with the benchmark, so only part of it counts against crew.";

/** Fills the history of this many panes, and returns the multiplexer's memory in MB. */
export async function weighFullPanes(session, count) {
  const panes = times(count, (index) => printingPane(`pane${index}`, fullHistory(index)));
  await session.open(panes);
  for (const { name } of panes) session.go(name);
  for (const { name } of panes) await session.printed(name);
  await sleep(SETTLE_MS);
  const memory = pssBytes(session.ownPids()) / 1e6;

  // Forgetting lines would be the cheapest way to win. Checked last, because reading history takes memory.
  for (const { name } of [panes[0], panes.at(-1)]) {
    const kept = (await session.driver.history(name)).split('\n').filter((line) => line.trim()).length;
    if (kept < HISTORY_LINES) throw new Error(`Pane ${name} kept ${kept} of its ${HISTORY_LINES} lines.`);
  }
  return { memory };
}
