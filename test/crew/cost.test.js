import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const reply = (id, input, total) =>
  `${JSON.stringify({ id, usage: { input, output: 0, cacheRead: 0, cacheWrite: 0, cost: { total } } })}\n`;

/** A stand-in for pi that has had one turn. Returns the path of its transcript. */
async function spends(box, name, input, usd) {
  box.write('../bin/pi', '#!/bin/sh\necho "token $CREW_TOKEN"; exec cat\n', { mode: 0o755 });
  await box.crew('summon', name);
  await box.crew('wait', name, '--text', 'token');
  const env = { CREW_TOKEN: (await box.crew('screen', name)).trim().split(' ')[1] };
  const path = box.write(`../${name}.jsonl`, reply('a', input, usd));
  for (const event of ['UserPromptSubmit', 'Stop'])
    await box.run(['hook', 'event'], {
      env,
      input: JSON.stringify({ hook_event_name: event, session_id: name, transcript_path: path }),
    });
  return path;
}

test('a total says when it leaves out dollars, and when it leaves out tokens', async () => {
  const box = new Sandbox();
  await spends(box, 'ada', 5000, 1);
  await box.shell();
  expect(await box.crew('cost')).not.toContain('partial');
  await spends(box, 'bob', 2000, 0);
  expect(await box.crew('cost')).toMatch(/^total +7000 +0 +0 +0 +1\.00 +USD partial$/m);
  expect(await box.crew('digest')).toContain('7k tokens · at least $1.00');

  await box.agent('eve');
  await box.send('eve', 'hello', '--wait');
  await expect.poll(() => box.crew('cost')).toMatch(/^eve +command( +-){6} +partial\ntotal +7000 .* 1\.00 +partial$/m);
  expect((await box.json('digest')).cost).toMatchObject({ input: 7000, partial: true });
  const screen = box.open();
  await screen.shows('at least 7k tokens');
  screen.press('F12', '$');
  await screen.shows(/eve command +not counted/);
});

test('what was spent before the server was killed is counted', async () => {
  const box = new Sandbox();
  const path = await spends(box, 'ada', 5000, 1);
  await box.killCrew();
  appendFileSync(path, reply('b', 2000, 1));
  await box.crew('release', 'ada');
  expect(await box.json('cost')).toMatchObject([{ member: 'ada', input: 7000, usd: 2 }]);
});
