import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { createRandom } from '../../bench/loads/random.js';
import { seeded } from '../support/arbitraries.js';
import { installCopy } from '../support/install.js';
import { CREW, isRunning } from '../support/sandbox.js';
import { claude } from './setups/claude.js';
import { CLIENTS } from './setups/index.js';
import { ClientSandbox, summon } from './support/client-sandbox.js';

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

describe.each(CLIENTS)('$title', (client) => {
  test('sleeps, and wakes in its conversation for a message or for keys', async () => {
    const ada = await summon(client);
    const said = [await ada.tell('Remember the walrus.')];
    await ada.got(...said);
    await ada.calls(client.tools.crew('list', {}));
    // Codex starts a helper of its own for its first command.
    if (client.name === 'codex') await ada.calls(client.tools.run('ls'));
    const typeAtOnce = async () => {
      await ada.keys('Good morning', client.submitKey ?? 'Enter');
      await expect.poll(() => ada.model.heard, { timeout: 40_000 }).toContain('Good morning');
    };
    for (const wake of [async () => said.push(await ada.tell('Where were we?')), typeAtOnce]) {
      const { pid } = await ada.is();
      await expect.poll(async () => (await ada.sandbox.run(['sleep', 'ada'])).stderr).toBe('');
      expect([isRunning(pid), await ada.screen()]).toEqual([false, expect.stringMatching(/Answer \d/)]);
      await wake();
      await ada.got(...said);
    }
  });
});

test('Claude Code is idle beside its background shell, takes mail, does not sleep, and takes mail after a resume', async () => {
  const ada = await summon(claude);
  ada.sandbox.write('dev.js', 'setInterval(() => {}, 1000);');
  await ada.callsWithApproval(['Bash', { command: 'node dev.js', run_in_background: true }]);
  await ada.got(await ada.tell('Are you there?'));
  await expect.poll(async () => (await ada.sandbox.run(['sleep', 'ada'])).stderr).toContain('that would end');
  await ada.sandbox.crew('stop');
  const waiting = await ada.sandbox.send('ada', 'And now?');
  expect(await ada.sandbox.json('resume')).toEqual({ resumed: ['ada'], failed: [] });
  await ada.got(waiting);
});
