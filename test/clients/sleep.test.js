import { describe, expect, test } from 'vitest';
import { isRunning } from '../support/sandbox.js';
import { claude } from './setups/claude.js';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';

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
      await expect.poll(() => ada.model.heard).toContain('Good morning');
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
