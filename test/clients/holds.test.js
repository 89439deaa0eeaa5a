import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';

test.for(CLIENTS.filter((client) => client.trustKeys))(
  '$title: a message waits behind the trust dialog, which it leaves open',
  async (client) => {
    const ada = await summon(client, { isTrusted: false, flags: ['Sent before the dialog.'] });
    const [early] = await ada.sandbox.json('inbox');
    await ada.shows(client.texts.trust);
    await expect.poll(async () => (await ada.is('blocked')).detail).toMatch(/trust/i);
    const message = await ada.holds('Sent during the dialog.', 'blocked');
    expect(await ada.screen()).toContain(client.texts.trust);

    await ada.keys(...client.trustKeys);
    await ada.got(early, message);
  },
);

describe.each(CLIENTS.filter((client) => !client.takesMailByPlugin))('$title: a typed message waits', (client) => {
  test('for a draft, a menu, shell mode, the end of a turn, and text that Esc has put back', async () => {
    const ada = await summon(client);
    await ada.is();
    for (const step of [forDraft, forMenu, forShellMode, forTurn]) await step(ada, client);
    if (client.onEscape) await forRestoredText(ada, client);
  });
});

async function forDraft(ada) {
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
}

async function forMenu(ada, { texts }) {
  await ada.submits('/model', 'Enter');
  await ada.shows(texts.modelMenu);
  const message = await ada.holds('After the menu.', /draft|unknown/);
  expect(await ada.screen()).toContain(texts.modelMenu);
  await ada.keys('Escape');
  await ada.got(message);
}

async function forShellMode(ada, { leaveShellKey = 'Backspace' }) {
  await ada.keys('!');
  const message = await ada.holds('; : > made', /draft|unknown/);
  await ada.keys(leaveShellKey);
  await ada.got(message);
  expect(ada.has('made')).toBe(false);
}

async function forTurn(ada) {
  const finish = await ada.works('Take your time.');
  const message = await ada.holds('Next.', 'working');
  finish();
  await ada.got(message);
  expect(await ada.screen()).toContain('At last.');
}

async function forRestoredText(ada, { onEscape }) {
  await ada.works('Never mind.');
  if (onEscape === 'queue') {
    await ada.keys('Never mind.');
    await ada.shows(/Never mind[\s\S]*Never mind/);
    await ada.keys('Tab');
    await ada.shows(/Queued/);
  }
  const message = await ada.holds('Next.', 'working');
  await ada.keys('Escape');
  await ada.is('idle');
  const later = await ada.holds('And then.', 'draft');
  expect(ada.model.timesSeen(message.id)).toBe(0);
  await ada.keys('ctrl+u');
  await ada.got(message, later);
}
