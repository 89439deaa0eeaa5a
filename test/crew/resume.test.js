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

test('killing the server at any point of a delivery neither repeats nor loses a message', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const sent = [];
  // A delivery to this agent takes a little over 150 ms, so these moments fall before, within and after one.
  for (let moment = 0; moment <= 300; moment += 30) {
    sent.push(await box.send('ada', `first at ${moment}`));
    const kill = new Promise((resolve) => setTimeout(() => resolve(box.killServer()), moment));
    sent.push(await box.send('ada', `second at ${moment}`));
    await kill;
    await box.crew('wait', 'ada');
  }
  expect(await box.json('inbox', '-n', '100')).toMatchObject(sent.map(({ id }) => ({ id, status: 'submitted' })));
  expect(ada.prompts()).toEqual(sent.map(({ id }) => expect.stringContaining(id)));
  expect((await box.json('status')).needs).toEqual([]);
});

test('after a reboot the last screens can be read, and resume offers to have a turn that was cut off go on', async () => {
  const box = new Sandbox();
  const [ada, bob] = [await box.agent('ada'), await box.agent('bob')];
  await box.crew('message', 'ada', 'WORK on the walrus', '--wait');
  await box.crew('message', 'bob', 'a short turn', '--wait');
  await expect.poll(() => box.read('.git/crew/members/ada/screen.txt')).toContain('walrus');
  await box.killCrew();
  expect(await box.crew('screen', 'ada')).toContain('WORK on the walrus');

  const terminal = box.open(['resume']);
  await terminal.shows('Cut off in the middle of a turn: ada. Shall crew tell them to go on?');
  terminal.pty.write('\r');
  await terminal.shows('Told ada to go on.');
  await expect.poll(() => ada.prompts().at(-1)).toContain('Your last turn was cut off.');
  expect(bob.prompts()).toHaveLength(1);
});

test('without a terminal, a turn that was cut off waits in Needs you, and --yes has it go on', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  await box.crew('message', 'ada', 'WORK', '--wait');
  await box.crew('stop');
  expect(await box.json('resume')).toEqual({ resumed: ['ada'], failed: [], cutOff: ['ada'], untold: ['ada'] });
  expect((await box.json('status')).needs).toMatchObject([{ subject: 'ada', text: 'its turn was cut off' }]);
  expect(await box.crew('resume', '--yes')).toBe('Told ada to go on.\n');
  await expect.poll(ada.prompts).toHaveLength(2);
  expect((await box.json('status')).needs).toEqual([]);
});
