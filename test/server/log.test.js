import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installCopy } from '../support/install.js';
import { Sandbox } from '../support/sandbox.js';

const LOG = '.git/crew/server.log';

/** A crew whose server runs this code each time that `fail` is called. */
async function faulty(code) {
  const box = new Sandbox();
  installCopy(box, { 'server.cjs': `process.on('SIGURG',()=>{${code}})` });
  const ada = await box.agent('ada');
  return { box, ada, fail: () => process.kill(box.lock.pid, 'SIGURG') };
}

test.each([
  ['an uncaught error', "throw new Error('out of cheese')"],
  ['an unhandled rejection', "Promise.reject(new Error('out of cheese'))"],
])('%s is logged, and shows in Needs you until it is dismissed', async (_, code) => {
  const { box, ada, fail } = await faulty(code);
  const needs = async () => (await box.json('status')).needs;
  const terminal = box.open();
  await terminal.shows(/ada +idle/);
  fail();
  await terminal.shows('had a fault');
  expect(await needs()).toMatchObject([
    { kind: 'file', text: `had a fault and went on: out of cheese. See ${join(box.repo, LOG)}` },
  ]);
  expect(box.read(LOG)).toMatch(/^\S+Z Error: out of cheese\n(\d{4}-\d\d-\d\dT\S+Z +at .*\n)+$/);

  terminal.press('F12', 'i');
  await terminal.shows('d dismiss');
  terminal.press('d');
  await expect.poll(needs).toEqual([]);
  await box.send('ada', 'Still there?', '--wait');
  expect(ada.prompts()).toHaveLength(1);
  fail();
  await expect.poll(needs).toHaveLength(1);
  box.write(LOG, '');
});

test('a log of 1 MiB takes the place of the old one', async () => {
  const { box, fail } = await faulty("throw new Error('out of cheese')");
  for (const letter of 'ab') {
    writeFileSync(join(box.repo, LOG), letter.repeat(1024 * 1024));
    fail();
    await expect.poll(() => box.read(LOG).slice(0, 100)).toMatch(/^\S+Z Error: out of cheese/);
    expect(box.read(`${LOG}.old`) === letter.repeat(1024 * 1024)).toBe(true);
  }
  box.write(LOG, '');
});
