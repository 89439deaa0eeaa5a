import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';

const SOURCES = [
  { source: 'OSC 7501' },
  { source: 'hooks and the screen', wrapper: fileURLToPath(new URL('support/without-status.js', import.meta.url)) },
];

describe.each(CLIENTS)('$title', (client) => {
  const { texts, tools } = client;

  test.each(SOURCES)('the state follows each kind of turn, by $source', async ({ wrapper }) => {
    const ada = await summon(client, { wrapper });
    expect(await ada.is()).toMatchObject({ state: 'idle', outcome: null });

    const finish = await ada.works('Think.');
    const waiting = await ada.holds('Meanwhile.', 'working');
    await ada.keys('x');
    const behindDraft = await ada.holds('A draft hides no turn.', 'working');
    await ada.keys('Backspace');
    finish();
    await ada.got(waiting, behindDraft);
    await expect.poll(() => ada.is()).toMatchObject({ outcome: 'done' });

    await ada.asks(tools.ask(`node -e "fs.writeFileSync('made', '')"`), texts.permission);
    await expect.poll(async () => (await ada.is('blocked')).detail).toMatch(/Bash|Would you like/);
    const behind = await ada.holds('1 y yes', 'blocked');
    await ada.keys('Escape');
    await ada.got(behind);
    expect(ada.has('made')).toBe(false);

    ada.model.isFailing = true;
    await ada.tell('Fail.');
    await ada.shows('The mock refuses');
    const outcome = wrapper && client.lacksFailureHook ? null : 'failed';
    await expect.poll(() => ada.is()).toMatchObject({ outcome });

    ada.model.isFailing = false;
    await ada.works('Think again.');
    await ada.keys('Escape');
    expect(await ada.is()).toMatchObject({ state: 'idle', outcome: null });
  });

  test('the trust dialog shows as blocked without OSC 7501', async () => {
    const ada = await summon(client, { ...SOURCES[1], isTrusted: false, flags: ['Early.'] });
    expect((await ada.is('blocked')).detail).toContain(texts.trust);
    const message = await ada.holds('Later.', 'blocked');
    await ada.keys(...client.trustKeys);
    await ada.got(message);
  });
});
