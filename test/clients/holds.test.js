import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';

describe.each(CLIENTS)('$title: a message waits', (client) => {
  const { texts, tools } = client;

  test('for the client to start', async () => {
    const ada = await summon(client, { flags: ['The first message.'] });
    const [first] = await ada.sandbox.json('inbox');
    await ada.got(first, await ada.sandbox.send('ada', 'The second.'));
    expect(ada.model.heard).toContain('from person] The first message.');
  });

  test('behind a permission dialog, which it leaves open', async () => {
    const ada = await summon(client);
    await ada.asks(tools.ask(`node -e "fs.writeFileSync('made', '')"`), texts.permission);
    const message = await ada.holds('1 y yes', 'blocked');
    expect(await ada.screen()).toContain(texts.permission);
    expect(ada.has('made')).toBe(false);

    await ada.approve(texts.permission);
    await ada.got(message);
    expect(ada.has('made')).toBe(true);
  });

  test('behind the trust dialog, which it leaves open', async () => {
    const ada = await summon(client, { isTrusted: false, flags: ['Sent before the dialog.'] });
    const [early] = await ada.sandbox.json('inbox');
    await ada.shows(texts.trust);
    await expect.poll(async () => (await ada.is('blocked')).detail).toMatch(/trust/i);
    const message = await ada.holds('Sent during the dialog.', 'blocked');
    expect(await ada.screen()).toContain(texts.trust);

    await ada.keys(...client.trustKeys);
    await ada.got(early, message);
  });

  test('for a draft to be sent or erased', async () => {
    const ada = await summon(client);
    await ada.is();
    await ada.keys('half a');
    const first = await ada.holds('One.', 'draft');
    await ada.keys(' thought');
    await ada.shows('half a thought');
    await ada.keys('Home');
    const second = await ada.holds('Two.', 'draft');
    await ada.keys('Enter');
    await ada.got(first, second);
    expect(ada.model.heard).toMatch(/half a thought$/m);

    await ada.keys('x', 'Home');
    const third = await ada.holds('Three.', 'draft');
    await ada.keys('Delete');
    await ada.got(third);
    expect(ada.model.heard).toMatch(/^\[crew \w+ from person\] Three\.\s*$/m);
  });

  test('for a menu and for shell mode to close', async () => {
    const ada = await summon(client);
    await ada.is();
    await ada.keys('/model');
    await ada.shows(/^.\s\/model\s*$/);
    await ada.keys('Enter');
    await ada.shows(texts.modelMenu);
    const first = await ada.holds('After the menu.', 'draft');
    expect(await ada.screen()).toContain(texts.modelMenu);
    await ada.keys('Escape');
    await ada.got(first);

    await ada.keys('!');
    const second = await ada.holds('; : > made', 'draft');
    await ada.keys('Backspace');
    await ada.got(second);
    expect(ada.has('made')).toBe(false);
  });

  test('for the end of a turn', async () => {
    const ada = await summon(client);
    const finish = await ada.works('Take your time.');
    const message = await ada.holds('Next.', 'working');
    finish();
    await ada.got(message);
    expect(await ada.screen()).toContain('At last.');
  });

  test('for text that Esc has put back in the box', async () => {
    const ada = await summon(client);
    await ada.works('Never mind.');
    if (!client.escRestoresPrompt) {
      // What the person has queued comes back instead.
      await ada.keys('Never mind.');
      await ada.shows(/Never mind[\s\S]*Never mind/);
      await ada.keys('Tab');
      await ada.shows(/Queued/);
    }
    const message = await ada.holds('Next.', 'working');
    await ada.keys('Escape');
    await ada.is('idle');
    const later = await ada.holds('And then.', 'draft');
    expect(ada.model.timesHeard(message.id)).toBe(0);
    await ada.keys('ctrl+u');
    await ada.got(message, later);
  });
});
