// Runs long work in short slices, because this thread also carries every pane's keys. It can pause wherever the work yields.
import { setImmediate } from 'node:timers/promises';

/** Less than anyone notices in the echo of a key. */
const SLICE_MS = 4;

export async function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  for (let began = performance.now(); ; ) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - began < SLICE_MS) continue;
    await setImmediate();
    began = performance.now();
  }
}
