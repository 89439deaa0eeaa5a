import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, Sandbox } from '../support/sandbox.js';

test('after stop, each member comes back to its folder and slot, and one that cannot says why', async () => {
  const box = new Sandbox();
  const [kept, lost] = ['kept/x', 'lost/x'].map((path) => dirname(box.write(path, '')));
  await box.crew('summon', 'a', '--slot', '4', '--cwd', kept, '--', 'sh', '-c', 'pwd; exec cat');
  await box.crew('summon', 'b', '--cwd', lost, '--', 'cat');
  await box.crew('stop');
  rmSync(lost, { recursive: true });
  expect(await box.json('summon', 'new', '--', 'cat')).toMatchObject({ slot: 2 });
  expect(await box.run(['resume'])).toMatchObject({
    exitCode: 1,
    stdout: 'Resumed a.\n',
    stderr: expect.stringContaining('b was not resumed: There is no folder'),
  });
  expect(await box.member('a')).toMatchObject({ slot: 4, cwd: kept });
  await box.crew('wait', 'a', '--text', 'kept$');
});

test('after a crash the dashboard offers to resume, and what was left running is ended first', async () => {
  const box = new Sandbox();
  const { pid } = await box.json('summon', 'stubborn', '--', 'sh', '-c', 'trap "" HUP; echo up; exec sleep 900');
  await box.crew('wait', 'stubborn', '--text', 'up');
  await box.killCrew();
  expect(isRunning(pid)).toBe(true);
  const terminal = box.open();
  await terminal.shows(/stubborn +stopped[\s\S]*Welcome back/);
  terminal.press('F12', 'R');
  await terminal.shows('│up');
  expect(isRunning(pid)).toBe(false);
});

test('Enter restarts a member that has exited', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'a', '--', 'sh', '-c', 'printf I >> runs; echo "run $(cat runs)."; exit 3');
  const terminal = box.open();
  await terminal.shows(/run I\.[\s\S]*Enter restart/);
  terminal.press('Enter');
  await terminal.shows('run II.');
});

test('clear releases everyone, stopped members too, and keeps queued mail', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  await box.crew('stop');
  await box.send('ada', 'later');
  const { pid } = await box.program('b', '');
  expect(await box.json('clear')).toEqual({ released: ['ada', 'b'] });
  expect([isRunning(pid), (await box.json('resume')).resumed]).toEqual([false, []]);
  expect(await box.json('inbox')).toMatchObject([{ status: 'queued', reason: 'offline' }]);
});

test('killing the server at any point of a delivery repeats no message and loses none silently', {
  timeout: 120_000,
}, async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const sent = [];
  // A delivery to this agent takes a little over 150 ms, so these moments fall before, within and after one.
  for (let moment = 0; moment <= 300; moment += 30) {
    const { pid } = box.lock;
    sent.push(await box.send('ada', `first at ${moment}`));
    const kill = new Promise((resolve) => setTimeout(() => resolve(process.kill(pid, 'SIGKILL')), moment));
    const second = await box.run(['message', 'ada', `second at ${moment}`, '--json']);
    if (second.exitCode === 0) sent.push(...JSON.parse(second.stdout).deliveries);
    await kill;
    await expect.poll(() => isRunning(pid)).toBe(false);
    await box.crew('resume');
    await box.crew('wait', 'ada');
  }
  const inbox = await box.json('inbox');
  for (const { id } of sent) {
    const { status } = inbox.find((message) => message.id === id);
    const times = ada.prompts().filter((prompt) => prompt.includes(id)).length;
    expect(['submitted 1', 'uncertain 1', 'uncertain 0']).toContain(`${status} ${times}`);
  }
  const uncertain = inbox.filter(({ status }) => status === 'uncertain').map(({ id }) => id);
  expect(uncertain.length).toBeGreaterThan(0);
  expect((await box.json('status')).needs.map(({ id }) => id).sort()).toEqual(uncertain.sort());
});
