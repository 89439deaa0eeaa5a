import { setTimeout as sleep } from 'node:timers/promises';
import { median, percentile } from '../harness/statistics.js';
import { echoOf } from '../loads/markers.js';
import { createRandom } from '../loads/random.js';

const KEYS = 'abcdefghijklmnopqrstuvwxyz';
const WARM_UP_KEYS = 20;
const TIMED_KEYS = 200;

export const ECHO_NOTE = `Echo: ${TIMED_KEYS} keys a round, from the write to the outer terminal until the answer is read there.`;

/** Types into the visible echo pane, one key at a time, and returns the latencies in ms. */
export async function timeEchoes(terminal) {
  const random = createRandom(0);
  const latencies = [];
  for (let index = 0; index < WARM_UP_KEYS + TIMED_KEYS; index++) {
    // Uneven pauses keep the keys out of step with any subject's frame timer.
    await sleep(random.between(2, 10));
    const key = KEYS[index % KEYS.length];
    const echoed = terminal.next(echoOf(key), `the echo of key ${index + 1}`);
    const pressed = performance.now();
    terminal.write(key);
    latencies.push((await echoed) - pressed);
  }
  const timed = latencies.slice(WARM_UP_KEYS);
  return { median: median(timed), p99: percentile(timed, 99) };
}
