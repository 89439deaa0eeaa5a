import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pssBytes } from '../../bench/harness/processes.js';
import { median } from '../../bench/harness/statistics.js';

const SAMPLE_MS = 1000;
const PARTS = 6;
/** The first half of a run must be long enough to fill every history. */
const JUDGED_FROM_SECONDS = 1200;
/** What the last part may have over the one that ends the first half. Viewers and tasks come and go in both. */
const SLACK = { memory: 1.1, descriptors: 8 };

/** Samples the server and the host, and then checks that their memory and descriptors have levelled off. */
export async function watchLevels({ pids, seconds, isOver }) {
  const samples = [];
  do {
    samples.push({
      memory: pssBytes(pids) / 2 ** 20,
      descriptors: pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`)).length,
    });
    await sleep(SAMPLE_MS);
  } while (!isOver());
  if (seconds < JUDGED_FROM_SECONDS) return `levels are not judged in under ${JUDGED_FROM_SECONDS} s`;

  const parts = Array.from({ length: PARTS }, (_, part) =>
    samples.filter((_, index) => Math.floor((index * PARTS) / samples.length) === part),
  );
  const levelsOf = (name) => parts.map((part) => Math.round(median(part.map((sample) => sample[name]))));
  const [memory, descriptors] = [levelsOf('memory'), levelsOf('descriptors')];
  const figures = `by sixths of the run, they had ${memory.join(', ')} MiB and ${descriptors.join(', ')} descriptors`;
  assert(memory.at(-1) <= memory[PARTS / 2 - 1] * SLACK.memory, `Memory grows: ${figures}`);
  assert(descriptors.at(-1) <= descriptors[PARTS / 2 - 1] + SLACK.descriptors, `Descriptors leak: ${figures}`);
  return figures;
}
