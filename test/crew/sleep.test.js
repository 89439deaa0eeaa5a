import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { FAKE_AGENT, isRunning, Sandbox } from '../support/sandbox.js';
import { build, PASS, Staffed } from '../support/staffed.js';

/** Summons the fake agent as a client that can be resumed. Returns a reader of its prompts. */
async function summonAda(box, ...flags) {
  const log = box.write('../ada.log', '');
  box.settings({ clients: { fake: { command: `node ${FAKE_AGENT} --log ${log}`, resume: '--ignore-enters 0' } } });
  await box.crew('summon', 'ada', '--client', 'fake', ...flags);
  await box.crew('wait', 'ada');
  return () => [...box.read('../ada.log').matchAll(/"(?:prompt|discarded)":"(.*)"/g)].map(([, text]) => text);
}

const refusal = async (box, name = 'ada') => (await box.run(['sleep', name])).stderr;

test('a sleeping member has no process, keeps its screen through any kill, and wakes for a message', async () => {
  const box = new Sandbox();
  const prompts = await summonAda(box);
  await box.crew('message', 'ada', 'first', '--wait');
  const [{ pid }, screen] = [await box.json('wait', 'ada'), await box.crew('screen', 'ada')];
  await box.crew('sleep', 'ada');
  await box.killHost();
  await box.killServer();
  expect([isRunning(pid), await box.crew('screen', 'ada')]).toEqual([false, screen]);
  expect(await box.member('ada')).toMatchObject({ state: 'asleep', pid: null });
  expect((await box.json('status')).needs).toEqual([]);
  expect(await box.send('ada', 'second', '--wait')).toMatchObject({ status: 'submitted' });
  expect(prompts()).toEqual([expect.stringContaining('first'), expect.stringContaining('second')]);
});

test('keys wake a member, and all of them arrive in order once it is ready', async () => {
  const box = new Sandbox();
  const prompts = await summonAda(box);
  const terminal = box.open();
  await terminal.reads(/ada +idle/);
  terminal.press('F12', 'z');
  await terminal.shows(/ada +asleep[\s\S]*Typing wakes it/);
  terminal.press('good ', 'morning', 'Enter', 'and more');
  await terminal.shows('> and more');
  expect(prompts()).toEqual(['good morning']);
});

test('no member sleeps with a draft, a dialog, a turn under way, or no way back', async () => {
  const box = new Sandbox();
  await summonAda(box);
  await box.crew('keys', 'ada', 'please ASK');
  expect(await refusal(box)).toContain('input box is not empty');
  await box.crew('keys', 'ada', 'Enter');
  await box.crew('wait', 'ada', '--state', 'blocked');
  expect(await refusal(box)).toContain('it is blocked');
  await box.crew('keys', 'ada', 'y');
  await box.crew('message', 'ada', 'WORK', '--wait');
  expect(await refusal(box)).toContain('it is working');
  await box.agent('plain');
  expect(await refusal(box, 'plain')).toContain('no conversation that crew can resume');
});

test('a member that cannot wake says why, and its mail waits', async () => {
  const box = new Sandbox();
  const cwd = dirname(box.write('sub/x', ''));
  const prompts = await summonAda(box, '--cwd', cwd);
  await box.crew('sleep', 'ada');
  rmSync(cwd, { recursive: true });
  await box.send('ada', 'kept');
  const needs = async () => (await box.json('status')).needs;
  await expect.poll(needs).toMatchObject([{ text: expect.stringContaining('cannot wake: There is no folder') }]);
  box.write('sub/x', '');
  await box.crew('resume', 'ada');
  await expect.poll(prompts).toEqual([expect.stringContaining('kept')]);
});

test('a worker that waits for the person sleeps, unless it has left a process running, and a finding wakes it', async () => {
  const box = new Staffed({
    tasks: ['files: [a.txt]', 'files: [b.txt]'],
    turns: {
      'task-001': [build('a.txt'), build('a.txt', 'better')],
      'task-002': [`sleep 900 >&- 2>&- & ${build('b.txt')}`],
      ...Object.fromEntries(['001.1', '001.2', '002.1'].map((round) => [`review-${round}`, [PASS]])),
    },
  });
  const settings = JSON.parse(box.read('../home/.config/crew/settings.json'));
  settings.clients.scripted.resume = '--resumed';
  box.settings({ ...settings, sleepMinutes: 0.005 });
  await box.start();
  await box.reaches('002', { waitsFor: 'merge' });
  await box.crew('wait', 'task-001', '--state', 'asleep');
  expect(await refusal(box, 'task-002')).toContain('that would end sleep 900');

  await box.crew('reply', '001', 'Make it better.');
  await box.reaches('001', { waitsFor: 'merge', diff: expect.stringContaining('+better') });
  expect(box.prompts('task-001')).toEqual([expect.any(String), expect.stringContaining('Make it better.')]);
  await box.crew('wait', 'task-001', '--state', 'asleep');
  await box.crew('merge', '001', '--yes');
  await box.hasMembers('task-002');
});

test('a member that is woken while its client is still ending gets its mail, and a wait follows it', async () => {
  const box = new Sandbox();
  const slowExit = box.write(
    '../slow.cjs',
    "for (const name of ['SIGHUP', 'SIGTERM']) process.on(name, () => setTimeout(process.exit, 700));",
  );
  box.env.NODE_OPTIONS = `--require ${slowExit}`;
  const prompts = await summonAda(box);
  delete box.env.NODE_OPTIONS;
  const sleeping = box.crew('sleep', 'ada');
  await box.crew('wait', 'ada', '--state', 'asleep');
  await box.send('ada', 'early');
  expect(await box.json('wait', 'ada')).toMatchObject({ state: 'idle' });
  await sleeping;
  expect(prompts()).toEqual([expect.stringContaining('early')]);
});
