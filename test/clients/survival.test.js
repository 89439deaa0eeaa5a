import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createRandom } from '../../bench/loads/random.js';
import { seeded } from '../support/arbitraries.js';
import { installCopy } from '../support/install.js';
import { CREW } from '../support/sandbox.js';
import { CLIENTS } from './setups/index.js';
import { ClientSandbox } from './support/client-sandbox.js';

const { seed, numRuns } = seeded(1);

test("five clients finish their turns and get each message once, while crew's processes are killed and replaced", {
  timeout: 120_000 * (numRuns + 1),
}, async () => {
  const random = createRandom(seed);
  const sandbox = new ClientSandbox();
  installCopy(sandbox);
  const builds = [CREW, sandbox.script];
  const agents = [];
  for (const client of CLIENTS) agents.push(await sandbox.install(client));
  const each = (step) => Promise.all(agents.map(step));
  await each((agent) => agent.summon());
  const pids = (await each((agent) => agent.is())).map(({ pid }) => pid);
  const sent = new Map(agents.map((agent) => [agent, []]));
  const restart = () => {
    sandbox.script = builds.reverse()[1];
    return sandbox.crew('restart');
  };
  const killKeeper = () => process.kill(sandbox.ownPids[2], 'SIGKILL');
  const blows = [() => sandbox.killServer(), killKeeper, () => sandbox.killHost(), restart];

  for (const blow of Array(numRuns).fill(blows).flat()) {
    // A turn is a message, a tool call with its hooks, and an answer. The blow falls anywhere in it.
    const turns = each(async (agent) => {
      agent.model.willCall(agent.client.tools.crew('list', {}));
      sent.get(agent).push(await agent.tell('Use a tool.'));
      sent.get(agent).push(await sandbox.send(agent.name, 'And this.'));
      await agent.got(...sent.get(agent));
      expect(agent.model.toolResult).toContain(sandbox.repo);
    });
    await Promise.all([turns, sleep(random.between(200, 1500)).then(blow)]);
  }
  expect((await each((agent) => agent.is())).map(({ pid }) => pid)).toEqual(pids);
  expect((await sandbox.json('status')).needs).toEqual([]);
});
