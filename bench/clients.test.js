// Figures that need real clients: the time of a message, the tokens that crew adds, and crew's own memory.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { claude } from '../test/clients/setups/claude.js';
import { codex } from '../test/clients/setups/codex.js';
import { CLIENTS } from '../test/clients/setups/index.js';
import { requestTokens } from '../test/clients/support/added-tokens.js';
import { Agent } from '../test/clients/support/agent.js';
import { ClientSandbox, summon } from '../test/clients/support/client-sandbox.js';
import { repository } from '../test/clients/support/task.js';
import { WORKER_BUDGET } from '../test/support/tokens.js';
import { allProcesses, isRunning, pssBytes } from './harness/processes.js';
import { median, percentile } from './harness/statistics.js';
import { SETTLE_MS } from './probes/memory.js';
import { ownProcesses } from './probes/own-processes.js';

const COUNT = Number(process.env.MESSAGES ?? 20);
/** A client's first turn loads much that later ones reuse. */
const WARM_UP = 2;
const AGENTS = 20;

// From the start of `crew message --wait` to its return with the receipt of an idle client.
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

test.for(CLIENTS)("tokens added to a worker's request: $title", { timeout: 180_000 }, async (client) => {
  const { worker, bare } = await requestTokens(client);
  const added = worker.map((tokens, at) => tokens - bare[at]);
  process.stdout.write(`${client.title}: ${bare[0]} tokens bare; crew adds ${added.join(', and then ')}\n`);
  expect(Math.max(...added)).toBeLessThan(WORKER_BUDGET);
});

test(`crew's own memory with ${AGENTS} agents`, { timeout: 600_000 }, async () => {
  const earlier = allProcesses();
  const box = new ClientSandbox();
  const kinds = [await box.install(claude), await box.install(codex)];
  for (let number = 0; number < AGENTS; number++) {
    const { client, model } = kinds[number % kinds.length];
    const agent = new Agent(box, `agent${number}`, client, model);
    await agent.summon();
    expect(await agent.calls(client.tools.crew('list', {}))).toContain(agent.name);
  }
  const weigh = async (when) => {
    await sleep(SETTLE_MS);
    const groups = ownProcesses(box, earlier);
    const size = (pids) => `${(pssBytes(pids) / 1e6).toFixed(1)} MB`;
    const rows = [...groups].map(([name, pids]) => `  ${pids.length} × ${name}: ${size(pids)}\n`);
    process.stdout.write(`crew with ${AGENTS} agents, ${when}: ${size([...groups.values()].flat())}\n${rows.join('')}`);
  };
  await weigh('detached');
  await box.open().shows('agent1');
  await weigh('with the dashboard');
});

test(`all memory with ${AGENTS} tasks that wait to be merged`, { timeout: 900_000 }, async () => {
  const earlier = allProcesses();
  const box = repository({ verify: 'true' });
  const { model } = await box.install(claude);
  const { tools } = claude;
  // The default of ten minutes would only make the bench longer.
  box.settings({ sleepMinutes: 0.02 });
  for (let number = 1; number <= AGENTS; number++) {
    const file = `made-${number}.txt`;
    const { id } = await box.json('spec', `Make ${file}`, '--files', file, '--body', `## Goal\n\n${file} exists.`);
    model.willPlay(
      RegExp(`You are task-${id}`),
      tools.write(`${box.base}/atlas-${id}/${file}`),
      tools.crew('done', {}),
    );
    model.willPlay(RegExp(`You are review-${id}`), tools.crew('verdict', { task: id, verdict: 'pass' }));
    await box.crew('approve', id, '--yes');
    await box.crew('run', id, '--client', 'claude', '--review-client', 'claude');
    await expect
      .poll(() => box.json('card', id), { timeout: 60_000, interval: 500 })
      .toMatchObject({ waitsFor: 'merge' });
  }
  const states = async () => (await box.json('list')).map(({ state }) => state);
  await expect.poll(states, { timeout: 60_000, interval: 500 }).toEqual(Array(AGENTS).fill('asleep'));
  await box.open().shows('asleep');
  await sleep(SETTLE_MS);
  const all = allProcesses().filter((pid) => !earlier.includes(pid) && isRunning(pid));
  process.stdout.write(
    `${AGENTS} tasks waiting, with the dashboard: ${(pssBytes(all) / 1e6).toFixed(1)} MB in ${all.length} processes\n`,
  );
});
