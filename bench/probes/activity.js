import { setTimeout as sleep } from 'node:timers/promises';
import { threadCounters } from '../harness/processes.js';
import { sum } from '../harness/statistics.js';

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
