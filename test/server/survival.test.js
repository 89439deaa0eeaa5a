// What outlives the death of each of crew's own processes.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keepersOf } from '../support/processes.js';
import { isRunning, Sandbox } from '../support/sandbox.js';
import { build, PASS, Staffed, until } from '../support/staffed.js';

async function killKeeper(box) {
  const [keeper] = keepersOf(box.stateDir);
  process.kill(keeper, 'SIGKILL');
  await expect.poll(() => keepersOf(box.stateDir).filter((pid) => pid !== keeper)).toHaveLength(1);
}

const DEATHS = [
  ['the server', (box) => box.killServer()],
  ['the host', (box) => box.killHost()],
  ['the keeper and then the host', (box) => killKeeper(box).then(() => box.killHost())],
  ['the host and then at once the server', (box) => box.killHost().then(() => box.killServer())],
];

describe.each(DEATHS)('when %s is killed', (_, kill) => {
  test.each([
    ['directly', {}],
    ['by relay', { CREW_RELAY: '1' }],
  ])('a viewer attached %s stays, and the members keep their processes, states and drafts', async (_, env) => {
    const box = new Sandbox();
    const ada = await box.agent('ada');
    await box.shell();
    await box.crew('keys', 'ada', 'half a line');
    const terminal = box.open(['dashboard'], { env });
    await terminal.shows('half a line');
    terminal.press('F2');
    await terminal.reads('sh>');
    const members = await box.json('list');
    await kill(box);
    // A relay may still write a key to the host that is dying.
    if (env.CREW_RELAY) await box.crew('screen', 'sh');

    terminal.press('echo $((6 * 7))', 'Enter');
    await terminal.shows('│42');
    expect(await box.json('list')).toEqual(members);
    expect(await box.send('ada', 'hello')).toMatchObject({ status: 'queued', reason: 'draft' });
    await terminal.shows('1 message');
    terminal.resize(100, 20);
    terminal.press('F1');
    await terminal.reads('half a line');
    terminal.press('Enter');
    await box.crew('wait', 'ada', '--text', 'hello');
    await box.crew('wait', 'ada');
    expect(ada.prompts()).toEqual(['half a line', expect.stringContaining('hello')]);
    terminal.press('F12', 'q');
    expect(await terminal.exited).toMatchObject({ exitCode: 0 });
    expect(terminal.raw.split('\x1b[?1049h')).toHaveLength(2);
  });

  test('requests, environments and a running gate live on, and no environment is on disk', async () => {
    const verify = `echo "$SECRET" | grep -q tiger && echo run >> "$HOME/../gates"; ${until('go')}`;
    const box = new Staffed({ config: { verify }, turns: { 'task-001': [build('a.txt')], 'review-001.1': [PASS] } });
    await box.crew('approve', '001', '--yes');
    await box.run(['run', '001'], { env: { SECRET: 'tiger-lily' } });
    const ada = await box.agent('ada');
    await box.run(['keys', 'ada', 'asked for'], { env: { ...ada.env, SECRET: 'tiger-lily' } });
    await expect.poll(() => existsSync(join(box.base, 'gates'))).toBe(true);
    const { pid } = await box.member('task-001');
    await kill(box);

    box.write('../go', '');
    await box.reaches('001', { waitsFor: 'merge', rounds: 1 });
    expect([box.read('../gates'), box.prompts('task-001').length]).toEqual(['run\n', 1]);
    expect(await box.member('task-001')).toMatchObject({ pid });
    const request = (await box.json('status')).needs.find(({ kind }) => kind === 'request');
    await box.crew('answer', request.id, '--approve');
    await box.crew('wait', 'ada', '--text', 'asked for');
    const files = readdirSync(box.base, { recursive: true }).filter((path) => !path.startsWith('bin'));
    const holdsSecret = (path) =>
      statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'latin1').includes('tiger-lily');
    expect(files.map((path) => join(box.base, path)).filter(holdsSecret)).toEqual([]);
  });
});

test("history has every line once, through the server's deaths, and lacks at most a read for each of the host's", async () => {
  const box = new Sandbox();
  const source = `let n = 0; setInterval(() => { if (n < 6000) for (let i = 0; i < 8; i++) console.log('\\x1b[32m' + ++n, 'é'.repeat(50 + n % 90)) }, 5)`;
  const { pid } = await box.program('a', source);
  const numbers = async () => (await box.crew('screen', 'a', '--all')).match(/^\d+/gm).map(Number);
  const kills = [() => box.killServer(), () => box.killHost(), () => box.killServer(), () => box.killHost()];
  for (const [index, kill] of kills.entries()) {
    await expect.poll(async () => (await numbers().catch(() => [])).at(-1)).toBeGreaterThan(1200 * (index + 1));
    await kill();
  }
  await box.crew('wait', 'a', '--text', '^6000 ');
  const all = await numbers();
  const gaps = all.flatMap((number, index) => (number === (all[index - 1] ?? 0) + 1 ? [] : number - all[index - 1]));
  expect(gaps.length).toBeLessThanOrEqual(4);
  // One read is at most 4 kB.
  expect(all.length).toBeGreaterThan(6000 - 2 * 45);
  expect([new Set(all).size, (await box.member('a')).pid]).toEqual([all.length, pid]);
});

test('after the host is killed, a full-screen program is as it was, and the end of a program is noticed', async () => {
  const box = new Sandbox();
  const draw = `process.stdout.write('before\\r\\n\\x1b[?1049h\\x1b[?1h\\x1b[3;5Hfull screen')`;
  const onKey = `(key) => { console.log('\\x1b[?1049l' + JSON.stringify(String(key))); process.exit(3) }`;
  await box.program('a', `${draw}; process.stdin.on('data', ${onKey})`);
  await box.crew('summon', 'gone', '--', 'sh', '-c', 'echo last words; exit 4');
  await box.crew('wait', 'gone', '--state', 'exited');
  await box.crew('wait', 'a', '--text', 'full');
  await box.killHost();
  expect(await box.crew('screen', 'a')).toBe('\n\n    full screen\n');
  await box.killServer();
  expect([await box.crew('screen', 'gone'), (await box.member('gone')).exitCode]).toEqual(['last words\n', 4]);
  await box.crew('keys', 'a', 'up');
  expect(await box.json('wait', 'a', '--state', 'exited')).toMatchObject({
    exitCode: null,
    detail: 'exit code not known',
  });
  expect(await box.crew('screen', 'a')).toBe('before\n"\\u001bOA"\n');
});

test('keys for a dialog that died with the server do not reach the member', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const terminal = box.open();
  await terminal.shows(/ada +idle/);
  terminal.press('F12', 'm');
  await terminal.shows('Message');
  await box.killServer();
  terminal.press('not for ada', 'Enter');
  await terminal.shows('server has restarted');
  terminal.press('nor this', 'Enter', 'Esc', 'this is', 'Enter');
  await expect.poll(ada.prompts).toEqual(['this is']);
});

test('a wait and a stream of events go on through the next server', async () => {
  const box = new Sandbox();
  await box.shell();
  const stream = box.run(['events', '--follow']);
  let events = '';
  stream.stdout.on('data', (text) => (events += text));
  const wait = box.run(['wait', 'sh', '--text', '^42']);
  await expect.poll(() => events).toContain('summoned sh');
  await box.killServer();
  await box.crew('keys', 'sh', 'echo $((6 * 7))', 'Enter');
  expect((await wait).exitCode).toBe(0);
  await box.crew('release', 'sh');
  await expect.poll(() => events).toContain('sh was released');
  expect(events.match(/summoned sh/g)).toHaveLength(1);
  stream.kill();
});

test('stop leaves none of the processes, even those that took the place of others', async () => {
  const box = new Sandbox();
  const { pid } = await box.program('a', '');
  for (const [, kill] of DEATHS) await kill(box).then(() => box.crew('screen', 'a'));
  const pids = [pid, ...box.ownPids];
  expect(pids).toHaveLength(4);
  await box.crew('stop');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test('when the host and its keeper die together, the members show as exited and can be resumed', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  const pids = box.ownPids.slice(1);
  for (const signal of ['SIGSTOP', 'SIGKILL']) for (const pid of pids) process.kill(pid, signal);
  await box.crew('wait', 'ada', '--state', 'exited');
  expect(await box.crew('screen', 'ada')).toContain('ready');
  await box.crew('resume');
  await box.crew('wait', 'ada');
});

test('a host whose project was deleted while it had no server ends, and makes no folder', async () => {
  const box = new Sandbox({ git: false });
  const { pid } = await box.program('a', '');
  const state = join(box.home, '.local/state/crew');
  const lock = readdirSync(state, { recursive: true }).find((path) => /server\.\d+\.lock$/.test(path));
  const server = JSON.parse(readFileSync(join(state, lock), 'utf8')).pid;
  process.kill(server, 'SIGSTOP');
  rmSync(state, { recursive: true });
  process.kill(server, 'SIGKILL');
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(existsSync(state)).toBe(false);
});

test('a gate that an earlier server began is ended when its task is dropped', async () => {
  const verify = `echo $$ > "$HOME/../gate"; ${until('never')}`;
  const box = await new Staffed({ config: { verify }, turns: { 'task-001': [build('a.txt')] } }).start();
  await expect.poll(() => existsSync(join(box.base, 'gate')) && box.read('../gate')).toMatch(/\n/);
  await box.crew('restart');
  await box.crew('run', '001');
  await box.crew('drop', '001', '--yes');
  await expect.poll(() => isRunning(Number(box.read('../gate')))).toBe(false);
});

test('killing the host at any point of a delivery doubles no message, and holds up no later one', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const sent = [];
  for (let moment = 0; moment <= 200; moment += 50) {
    sent.push(await box.send('ada', `at ${moment}`));
    await new Promise((resolve) => setTimeout(() => resolve(box.killHost()), moment));
    await box.crew('wait', 'ada', '--timeout', '10');
  }
  expect(ada.prompts()).toEqual(sent.map(({ id }) => expect.stringContaining(id)));
});

test('the next server finishes a release, and keeps the reason of a failed turn', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  await box.crew('message', 'ada', 'please FAIL', '--wait');
  const failed = await box.json('wait', 'ada');
  const { pid } = await box.json('summon', 'stubborn', '--', 'sh', '-c', 'trap "" HUP TERM; echo up; exec sleep 900');
  await box.crew('wait', 'stubborn', '--text', 'up');
  const release = box.run(['release', 'stubborn']);
  await expect.poll(() => box.member('stubborn')).toBeUndefined();
  await box.killServer();
  await release;
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(await box.member('ada')).toEqual(failed);
});

test('after a flood, the next host has the same history', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'a', '--', 'sh', '-c', 'seq -f "%090g é" 150000; echo end; exec cat');
  await box.crew('wait', 'a', '--text', '^end');
  const history = await box.crew('screen', 'a', '-n', '9000');
  await box.killHost();
  expect(await box.crew('screen', 'a', '-n', '9000')).toBe(history);
});
