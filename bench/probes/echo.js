import { setTimeout as sleep } from 'node:timers/promises';
import { median, percentile } from '../harness/statistics.js';
import { echoOf, READY } from '../loads/markers.js';
import { echoPane } from '../loads/panes.js';
import { createRandom } from '../loads/random.js';

const KEYS = 'abcdefghijklmnopqrstuvwxyz';
const WARM_UP_KEYS = 20;
const TIMED_KEYS = 200;

export const ECHO_NOTE = `Echo: ${TIMED_KEYS} keys a round, from the write to the outer terminal until the answer is read there.`;

/** Types into the visible echo pane, one key at a time, and returns the latencies in ms and the bytes for each. */
export async function timeEchoes(terminal, warmUpKeys = WARM_UP_KEYS) {
  const random = createRandom(0);
  const latencies = [];
  const sizes = [];
  for (let index = 0; index < warmUpKeys + TIMED_KEYS; index++) {
    // Uneven pauses keep the keys out of step with any subject's frame timer.
    const before = terminal.bytes;
    await sleep(random.between(2, 10));
    const key = KEYS[index % KEYS.length];
    const echoed = terminal.next(echoOf(key), `the echo of key ${index + 1}`);
    const pressed = performance.now();
    terminal.write(key);
    latencies.push((await echoed) - pressed);
    sizes.push(terminal.bytes - before);
  }
  const timed = latencies.slice(warmUpKeys);
  return { median: median(timed), p99: percentile(timed, 99), bytes: median(sizes) };
}

/** The same from the first key after attaching, while these agents work unseen. */
export async function timeFirstEchoes(session, agents) {
  await session.start([echoPane('echo'), ...agents]);
  const { viewer, startsWithViewer } = session.driver;
  if (!startsWithViewer) await session.ready();
  await session.view(viewer).next(READY, 'the first pane');
  if (startsWithViewer) await session.ready();
  return timeEchoes(session.terminal, 0);
}
