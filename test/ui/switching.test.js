import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { identityOf } from '../../src/base/process-identity.ts';
import { countConnections } from '../support/processes.js';
import { CREW, isRunning, Sandbox } from '../support/sandbox.js';
import { Staffed } from '../support/staffed.js';
import { TestTerminal } from '../support/terminal.js';
import { neighbourOf, twoCrews } from '../support/two-crews.js';

const count = (terminal, sequence) => terminal.raw.split(sequence).length - 1;
const hasEnded = (box) => expect.poll(() => isRunning(box.lock.pid)).toBe(false);

/** Makes a crew's server hang, and returns the way to wake it. */
function suspend(box) {
  const { pid } = box.lock;
  const wake = () => process.kill(pid, 'SIGCONT');
  process.kill(pid, 'SIGSTOP');
  onTestFinished(() => isRunning(pid) && wake());
  return wake;
}

/** Puts a server of our own in a stopped crew's place. It answers each request with the frames that it is given. */
async function standIn(box, answer) {
  await hasEnded(box);
  const socket = join(box.base, 'stand-in.sock');
  const server = createServer((line) => {
    const reply = (request) => [{ hello: 1 }, answer(JSON.parse(request))].map((each) => `${JSON.stringify(each)}\n`);
    line.on('error', () => {}).once('data', (request) => line.end(reply(request).join('')));
  });
  await new Promise((resolve) => server.listen(socket, resolve));
  const lock = join(box.stateDir, 'server.99.lock');
  const { pid } = process;
  writeFileSync(
    lock,
    JSON.stringify({ pid, identity: identityOf(pid), stateDir: box.stateDir, socket, version: '9.0.0' }),
  );
  onTestFinished(() => {
    rmSync(lock);
    server.close();
  });
}

describe.each([
  ['directly', {}],
  ['by relay', { CREW_RELAY: '1' }],
])('attached %s', (_, env) => {
  const inShell = (box) => {
    const script = `before=$(stty -g); node "$0"; [ "$before" = "$(stty -g)" ] && echo same termios; cat`;
    return new TestTerminal(box.env.SHELL, ['-c', script, CREW], { cwd: box.repo, env: { ...box.env, ...env } });
  };

  test('the terminal goes to another crew and back on one alternate screen, and is restored', async () => {
    const { atlas, ada, bob } = await twoCrews();
    const terminal = inShell(atlas);
    await terminal.shows('F12 Tab crews');
    terminal.press('F12', 'Tab');
    await terminal.shows(/api .* 1 member[\s\S]*atlas .*here/);
    terminal.press('Enter', 'typed blind', 'Enter');
    await terminal.shows(/crew · api[\s\S]*bob/);
    terminal.press('for bob', 'Enter', 'F12', '/', 'switch to another', 'Enter', 'atlas', 'Enter');
    await terminal.shows(/crew · atlas[\s\S]*ada/);
    terminal.press('for ada', 'Enter', 'F12', 'q');
    await terminal.shows('same termios');
    await expect.poll(() => [ada.prompts(), bob.prompts()]).toEqual([['for ada'], ['for bob']]);
    for (const sequence of ['\x1b[?1049h', '\x1b[?1049l', '\x1b[>5u', '\x1b[<u'])
      expect(count(terminal, sequence), JSON.stringify(sequence)).toBe(1);
  });

  test('the terminal is restored when the crew that it went to is killed', async () => {
    const { atlas, api } = await twoCrews();
    const terminal = inShell(atlas);
    terminal.press('F12', 'Tab', 'api', 'Enter');
    await terminal.shows('crew · api');
    await api.killCrew();
    await terminal.shows(/server ended[\s\S]*same termios/);
    expect(terminal.term.buffer.active.type).toBe('normal');
  });

  test('a crew that answers and then refuses the terminal gives it back, with the reason', async () => {
    const atlas = new Sandbox();
    const ada = await atlas.agent('ada');
    await standIn(await neighbourOf(atlas, 'api'), ({ op }) =>
      op === 'glance' ? { result: null } : { error: 'No room here.', exitCode: 1 },
    );
    const terminal = inShell(atlas);
    terminal.press('F12', 'Tab', 'api', 'Enter');
    await terminal.shows(/Cannot open api[\s\S]*No room here/);
    terminal.press('for the other crew', 'Enter', 'Esc', 'for ada', 'Enter');
    await expect.poll(ada.prompts).toEqual(['for ada']);
    expect([count(terminal, '\x1b[?1049h'), count(terminal, '\x1b[?1049l')]).toEqual([1, 0]);
  });
});

test('a crew that has only had a dashboard is started by the switch, and summons there use its folder', async () => {
  const [atlas, other] = [new Sandbox(), new Sandbox()];
  other.env.HOME = atlas.env.HOME;
  const first = other.open();
  first.press('F12', 'q');
  await first.exited;
  await hasEnded(other);
  const terminal = atlas.open();
  terminal.press('F12', 'Tab');
  await terminal.shows(/stopped[\s\S]*start and switch/);
  await terminal.shows(other.repo);
  terminal.press('Enter');
  await terminal.lacks(/Crews|Opening/);
  terminal.press('F12', '/', '/summon sh --client shell', 'Enter');
  await terminal.shows('sh>');
  expect(await other.json('list')).toMatchObject([{ name: 'sh', cwd: other.repo }]);
  await hasEnded(atlas);
  terminal.press('F12', 'q');
  await terminal.shows(`In ${other.repo}: 1 member still running`);
});

test('crews lists each with its state and counts, and starts no server', async () => {
  const { atlas, api } = await twoCrews();
  await atlas.agent('eve');
  await atlas.send('ada', 'WORK');
  await atlas.send('eve', 'please ASK');
  await atlas.crew('wait', 'eve', '--state', 'blocked');
  await atlas.crew('wait', 'ada', '--state', 'working');
  await api.crew('stop');
  expect(await api.json('crews')).toEqual([
    { name: 'api', root: api.repo, state: 'stopped', reason: null, members: 0, working: 0, needs: 0 },
    { name: 'atlas', root: atlas.repo, state: 'running', reason: null, members: 2, working: 1, needs: 1 },
  ]);
  expect(await api.crew('crews')).toMatch(/^api +stopped +- +- +- +\/.*\natlas +running +2 +1 +1 +\//m);
  expect(isRunning(api.lock.pid)).toBe(false);
});

test("another crew's question is ranked with ours, rings, and is one key away", async () => {
  const { atlas, api, ada, bob } = await twoCrews();
  await atlas.run(['stop'], { env: ada.env });
  const terminal = atlas.open();
  await terminal.shows(/1 needs you[\s\S]*F12 Tab crews/);
  expect(count(terminal, '\x07')).toBe(0);
  await api.send('bob', 'please ASK');
  await terminal.shows(/2 need you[\s\S]*! api:bob[\s\S]*◆ ada/);
  expect(terminal.raw).toContain('\x07\x1b]9;crew atlas: api:bob approve Bash: npm test');
  expect(await atlas.crew('status', '--all')).toMatch(/^api +question +bob .*\natlas +request +ada /m);
  expect((await atlas.json('status', '--all')).needs).toMatchObject([
    { crew: 'api', member: 'bob' },
    { crew: 'atlas' },
  ]);
  expect(await atlas.json('status')).toEqual({
    crew: 'atlas',
    needs: [expect.not.objectContaining({ crew: 'atlas' })],
  });

  terminal.press('F12', 'n', 'Enter');
  await terminal.reads(/crew · api[\s\S]*◆ atlas:ada/);
  terminal.press('y');
  await terminal.shows('1 needs you');
  expect([bob.dialogInput(), count(terminal, '\x07')]).toEqual([['y'], 1]);
});

test('a turn that ends in another crew raises the notification', async () => {
  const { atlas, api } = await twoCrews();
  const terminal = atlas.open();
  await terminal.shows('F12 Tab crews');
  await api.send('bob', 'hello');
  await expect.poll(() => terminal.raw).toContain('crew atlas: api:bob is done');
});

test('requests with the same id in two crews are each answered in their own', async () => {
  const { atlas, api, ada, bob } = await twoCrews();
  await api.run(['rename', 'first'], { env: bob.env });
  await api.run(['rename', 'second'], { env: bob.env });
  await atlas.run(['rename', 'ours'], { env: ada.env });
  const terminal = atlas.open();
  await terminal.shows('3 need you');
  terminal.press('F12', 'i', 'y', 'Down', 'y', 'Enter');
  await terminal.shows(/crew · api[\s\S]*▌◆ bob asks to rename the crew to second/);
  terminal.press('y');
  await terminal.shows('crew · second');
  expect(await atlas.json('status')).toMatchObject({ crew: 'atlas', needs: [{ id: 'request-1' }] });
});

test("a crew with only tasks is known, and Enter on its task opens that task's card there", async () => {
  const api = new Staffed({});
  const atlas = await neighbourOf(api, 'globe');
  await api.crew('events');
  expect((await atlas.json('crews')).map(({ root }) => root)).toContain(api.repo);
  await api.shell();
  const terminal = atlas.open();
  await terminal.shows('atlas:001');
  terminal.press('F12', 'i', 'Enter');
  await terminal.shows(/crew · atlas[\s\S]*Job 001[\s\S]*approve and run/);
});

test('a crew that starts, stops and crashes under a watcher comes and goes in its lists', async () => {
  const atlas = new Sandbox();
  const terminal = atlas.open();
  terminal.press('F12', 'Tab');
  await terminal.shows('Run crew in another project');
  const api = await neighbourOf(atlas, 'api');
  await terminal.shows(/api .*stopped/);
  await api.agent('bob');
  for (const end of [() => api.crew('stop'), () => api.killCrew()]) {
    await api.crew('resume');
    await api.send('bob', 'please ASK');
    await terminal.shows(/api .*1 needs you +1 member/);
    await end();
    await terminal.shows(/api .*stopped/);
    await terminal.lacks('1 needs you');
  }
  expect(isRunning(api.lock.pid)).toBe(false);
});

test('a narrow window names its crew, and a renamed crew keeps its needs without ringing again', async () => {
  const { atlas, api } = await twoCrews();
  const terminal = atlas.open(['dashboard'], { cols: 60 });
  await terminal.shows(/1 ada +atlas\n/);
  await api.send('bob', 'please ASK');
  terminal.press('F12', 'i');
  await terminal.shows('api:bob');
  await api.crew('rename', 'billing');
  await terminal.shows('billing:bob');
  expect(count(terminal, '\x07')).toBe(1);
});

test('watching keeps no idle server running, and ends with the last viewer', async () => {
  const { atlas, api } = await twoCrews();
  const connections = () => countConnections(api.lock);
  const first = atlas.open();
  await first.shows('F12 Tab crews');
  await expect.poll(connections).toBe(1);
  first.press('F12', 'q');
  await expect.poll(connections).toBe(0);
  await atlas.open().shows('F12 Tab crews');
  await api.crew('release', 'bob');
  await hasEnded(api);
});

test('two idle crews that watch each other never wake', async () => {
  const { atlas, api } = await twoCrews();
  await Promise.all([atlas, api].map((box) => box.open().shows('F12 Tab crews')));
  await Promise.all([atlas.comesToRest(), api.comesToRest()]);
});

test('a crew that hangs holds up nothing here, and is heard again when it wakes', async () => {
  const { atlas, api, ada, bob } = await twoCrews();
  await api.send('bob', 'please ASK', '--wait');
  const wake = suspend(api);
  const terminal = atlas.open();
  terminal.press('F12', 'Tab');
  await terminal.shows(/api .*unreachable/);
  terminal.press('Enter', 'y');
  await terminal.shows('Opening api');
  terminal.press('Esc', 'still here', 'Enter');
  await expect.poll(ada.prompts).toEqual(['still here']);
  expect(await atlas.run(['status', '--all'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('api is left out. Its server does not answer.'),
  });
  wake();
  await terminal.shows(/crew · atlas[\s\S]*api:bob/);
  expect(bob.dialogInput()).toEqual([]);
});

test('a crew of another version is listed with the way out, and the person stays where they are', async () => {
  const atlas = new Sandbox();
  const error = "This crew's server is from another version of crew.";
  await standIn(await neighbourOf(atlas, 'api'), () => ({ error, exitCode: 3 }));
  expect(await atlas.json('crews')).toMatchObject([{ name: 'api', state: 'unreachable', reason: error }]);
  const terminal = atlas.open();
  terminal.press('F12', 'Tab', 'api', 'Enter');
  await terminal.shows(/crew · atlas[\s\S]*Cannot open api[\s\S]*another version[\s\S]*stay in atlas/);
});
