// From the start of `crew message --wait` to its return with the receipt of an idle real client.
import { expect, test } from 'vitest';
import { CLIENTS } from '../test/clients/setups/index.js';
import { summon } from '../test/clients/support/client-sandbox.js';
import { median, percentile } from './harness/statistics.js';

const COUNT = Number(process.env.MESSAGES ?? 20);
/** A client's first turn loads much that later ones reuse. */
const WARM_UP = 2;

test.for(CLIENTS)('$title', { timeout: 60_000 + COUNT * 5000 }, async (client) => {
  const ada = await summon(client);
  const times = [];
  for (let number = -WARM_UP; number < COUNT; number++) {
    await ada.is();
    const start = performance.now();
    const { id } = await ada.tell(`Message ${number}.`);
    if (number >= 0) times.push(performance.now() - start);
    await ada.is();
    expect(ada.model.timesSeen(`[crew ${id} `)).toBe(1);
  }
  const [middle, high] = [median(times), percentile(times, 90)].map(Math.round);
  process.stdout.write(`${client.title}: median ${middle} ms, 90th percentile ${high} ms, ${COUNT} messages\n`);
});
