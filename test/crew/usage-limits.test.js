import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { build, PASS, Staffed } from '../support/staffed.js';

const GO_ON = expect.stringMatching(/from crew\] Your limit should be over/);

/** A client that is known only by its screen. It prints the file `say` as old history, and after a prompt, once. */
async function summonLimited(notice) {
  const box = new Sandbox();
  const script = 'cat say; while printf "ok> " && read -r line; do cat say; : > say; echo "$line" >> got; done';
  box.write('../bin/mine', `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const patterns = { idle: 'ok>.*(?![\\s\\S])', emptyBox: '^ok>$', limited: '^Out of tokens' };
  box.settings({ clients: { mine: { command: 'mine', ...patterns } } });
  box.write('say', `${notice}\n`);
  await box.crew('summon', 'ada', '--client', 'mine', 'Begin.');
  const member = await box.json('wait', 'ada', '--state', 'limited');
  expect(box.read('got')).toContain('Begin.');
  return { box, member, prompts: () => box.read('got').trimEnd().split('\n').slice(1) };
}

test('a limited member holds its mail and is waited for, then gets that mail and the word to go on', async () => {
  const { box, member, prompts } = await summonLimited('Out of tokens. Try again in 3 seconds.');
  expect(member.resetsAt - member.since).toBeCloseTo(3000, -3);
  expect(await box.send('ada', 'Meanwhile.')).toMatchObject({ status: 'queued', reason: 'limited' });

  expect(await box.json('wait', 'ada')).toMatchObject({ state: 'idle', resetsAt: null, detail: null });
  expect(Date.now()).toBeGreaterThan(member.resetsAt);
  await expect.poll(prompts).toEqual([expect.stringContaining('Meanwhile.'), GO_ON]);

  // The old notice is still on screen. Only a new one counts, even in the same words.
  expect((await box.member('ada')).state).toBe('idle');
  box.write('say', 'Out of tokens. Try again in 3 seconds.\n');
  await box.send('ada', 'Once more.');
  await box.crew('wait', 'ada', '--state', 'limited');
});

test("the list and the pane's title give the time, a restart keeps it, and the person's prompt ends the limit", async () => {
  const { box, prompts } = await summonLimited('Out of tokens, resets in 2 hours');
  expect(await box.crew('list')).toMatch(/limited: until \d\d:\d\d/);
  const terminal = box.open();
  await terminal.shows(/limited.*until \d\d:\d\d/);

  const { resetsAt } = await box.member('ada');
  await box.killCrew();
  await box.crew('resume');
  expect(await box.json('wait', 'ada', '--state', 'limited')).toMatchObject({ resetsAt });

  await box.crew('keys', 'ada', 'mine', 'Enter');
  expect(await box.json('wait', 'ada')).toMatchObject({ state: 'idle', resetsAt: null });
  await expect.poll(prompts).toEqual(['mine']);
  expect(await box.json('inbox')).toHaveLength(1);
});

test('the word to go on waits behind a draft, and is withdrawn when the person sends that', async () => {
  const { box, prompts } = await summonLimited('Out of tokens. Try again in 3 seconds.');
  const last = async () => (await box.json('inbox')).at(-1);
  await box.crew('keys', 'ada', 'mine');
  await expect.poll(last).toMatchObject({ from: 'crew', status: 'queued', reason: 'draft' });
  await box.crew('keys', 'ada', 'Enter');
  await box.crew('wait', 'ada');
  expect(await last()).toMatchObject({ status: 'cancelled' });
  await expect.poll(prompts).toEqual(['mine']);
});

test("a program's report of an error can be a limit, and its output cannot", async () => {
  const box = new Sandbox();
  const report = (state, text) => `\x1b]7501;state=${state}:msg=${btoa(text)}\x1b\\`;
  const ends = async (name, output) => {
    await box.program(name, `process.stdout.write(${JSON.stringify(`${output}over`)})`);
    return box.json('wait', name, '--text', 'over');
  };
  const words = '429 rate limit';
  expect(await ends('a', report('error', words))).toMatchObject({
    state: 'limited',
    resetsAt: null,
    detail: expect.stringMatching(/^next try at \d\d:\d\d$/),
  });
  expect(await ends('b', words + report('done', words))).toMatchObject({ state: 'idle', outcome: 'done' });
  expect(await ends('c', words + report('error', 'It broke'))).toMatchObject({ outcome: 'failed', detail: 'It broke' });
});

test('a limited worker is not nudged, and finishes its task after the reset', async () => {
  const turns = {
    'task-001': ['echo Out of tokens. Try again in 3 seconds.', build('a.txt')],
    'review-001.1': [PASS],
  };
  const box = new Staffed({ turns, config: { nudgeSeconds: 1 } });
  const settings = JSON.parse(box.read('../home/.config/crew/settings.json'));
  settings.clients.scripted.limited = '^Out of tokens';
  box.settings(settings);
  await box.start();
  const { resetsAt } = await box.json('wait', 'task-001', '--state', 'limited');
  await box.reaches('001', { waitsFor: 'merge' });
  expect(box.prompts('task-001').slice(1)).toEqual([GO_ON]);
  expect((await box.json('inbox')).findLast(({ to }) => to === 'task-001').sentAt).toBeGreaterThanOrEqual(resetsAt);
});
