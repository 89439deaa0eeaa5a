import { setTimeout as sleep } from 'node:timers/promises';
import { threadCounters } from '../harness/processes.js';
import { sum } from '../harness/statistics.js';
import { onGo } from '../loads/panes.js';

/** A server runs for days, so its first seconds, in which V8 is still compiling, say little. */
const WARM_UP_MS = 5000;

/** % of a core while these agents work and the first is shown. */
export async function watchBusyCpu(session, [first, ...others]) {
  await session.open([onGo(first), ...others]);
  session.go(first.name);
  await sleep(WARM_UP_MS);
  const { cpu } = await watchActivity(session, 2000);
  return { cpu };
}

/** Watches the multiplexer's threads: % of a core, and context switches a second. */
export async function watchActivity(session, durationMs) {
  const before = threadCounters(session.ownPids());
  const started = performance.now();
  await sleep(durationMs);
  session.assertHealthy();
  const after = threadCounters(session.ownPids());
  const elapsedMs = performance.now() - started;
  const growth = (key) => sum([...after].map(([thread, counters]) => counters[key] - (before.get(thread)?.[key] ?? 0)));
  return { cpu: (100 * growth('cpuMs')) / elapsedMs, wakeUps: (1000 * growth('switches')) / elapsedMs };
}
