import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, Sandbox } from '../support/sandbox.js';

test('with no server, list is empty and nothing is started or stored', async () => {
  const box = new Sandbox();
  expect([await box.json('list'), await box.json('inbox')]).toEqual([[], []]);
  expect(await box.run([])).toMatchObject({ exitCode: 0, stdout: '', stderr: expect.stringContaining('No members') });
  expect(readdirSync(join(box.repo, '.git'))).not.toContain('crew');
});

test('a program runs at 120×40, and is listed, read and released by any spelling of its name', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'Flint', '--', 'sh', '-c', 'stty size; echo "$CREW_AGENT"; exec cat');
  await box.crew('wait', 'flint', '--text', '^Flint$');
  expect(await box.crew('screen', 'FLINT')).toBe('40 120\nFlint\n');
  const [member] = await box.json('list');
  expect(member).toMatchObject({
    name: 'Flint',
    client: 'command',
    cwd: box.repo,
    backend: 'embedded',
    role: null,
    task: null,
  });
  await box.crew('wait', 'flint', '--state', 'unknown');
  const server = box.lock.pid;
  await box.crew('release', 'flint');
  expect(isRunning(member.pid)).toBe(false);
  await expect.poll(() => isRunning(server)).toBe(false);
});

test('screen gives the last lines, all history, untrimmed rows, or a file', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'a', '--', 'seq', '5000');
  await box.crew('wait', 'a', '--state', 'exited');
  const numbers = (from) => Array.from({ length: 5001 - from }, (_, index) => `${from + index}\n`).join('');
  expect(await box.crew('screen', 'a', '-n', '2')).toBe(numbers(4999));
  expect(await box.crew('screen', 'a', '-n', '700')).toBe(numbers(4301));
  expect((await box.crew('screen', 'a', '--no-trim')).split('\n').map(({ length }) => length)).toEqual([
    ...Array(40).fill(120),
    0,
  ]);
  expect(await box.crew('screen', 'a', '--all', '-o', 'out.txt')).toBe('');
  expect(box.read('out.txt')).toBe(numbers(1));
});

test('a member that exits at once keeps all its output, and its name can be summoned again', async () => {
  const box = new Sandbox();
  for (let round = 0; round < 8; round++) {
    await box.crew('summon', 'quick', '--', 'sh', '-c', 'seq 3000; echo last words; exit 3');
    expect(await box.json('wait', 'quick', '--state', 'exited')).toMatchObject({
      detail: 'exit code 3',
      pid: null,
      slot: 1,
    });
    expect(await box.crew('screen', 'quick', '-n', '1')).toBe('last words\n');
  }
});

test('wait times out with exit code 1, and a runaway pattern does not stall the server', async () => {
  const box = new Sandbox();
  await box.program('a', `console.log('${'a'.repeat(60)}!')`);
  await box.crew('wait', 'a', '--text', 'a!');
  expect(await box.run(['wait', 'a', '--timeout', '0.1'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Timed out'),
  });
  expect(await box.run(['wait', 'a', '--text', '(a+)+$'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('too long'),
  });
  expect((await box.run(['wait', 'a', '--text', '('])).exitCode).toBe(2);
});

test('release ends the whole tree, stubborn and detached processes too, and nothing else', async () => {
  const box = new Sandbox();
  const other = await box.program('other', '');
  const detach = "child_process.spawn('sleep', ['900'], { detached: true, stdio: 'ignore' })";
  const script = `node -e "const stray = ${detach}; console.log('pid ' + stray.pid); stray.unref()"
    (trap "" HUP TERM; exec env -i sleep 900) & echo pid $!; echo started; wait`;
  await box.crew('summon', 'tree', '--', 'sh', '-c', script);
  await box.crew('wait', 'tree', '--text', 'started');
  const pids = (await box.crew('screen', 'tree')).match(/\d+/g);
  expect(pids.map(isRunning)).toEqual([true, true]);
  await box.crew('release', 'tree');
  expect([...pids, other.pid].map(isRunning)).toEqual([false, false, true]);
});

test('a crew is the same from a subfolder, a worktree, and from anywhere for its members', async () => {
  const box = new Sandbox();
  box.git('commit', '--allow-empty', '--quiet', '-m', 'first');
  box.git('worktree', 'add', '--quiet', '../tree');
  await box.crew('summon', 'a', '--cwd', box.home, '--', 'sh', '-c', 'crew list; exec cat');
  await box.crew('wait', 'a', '--text', '^1 +a +command');
  for (const cwd of [dirname(box.write('deep/er/file', '')), join(box.base, 'tree')]) {
    expect((await box.run(['list'], { cwd })).stdout).toMatch(/^1 +a /m);
  }
});

test('outside git, the state is kept in the home', async () => {
  const box = new Sandbox({ git: false });
  await box.program('a', '');
  expect(readdirSync(box.repo)).toEqual(['.crew']);
  expect(readdirSync(join(box.home, '.local/state/crew'))).toContainEqual(expect.stringMatching(/^atlas-/));
});

test('ten racing commands start one server, after a crash too', async () => {
  const box = new Sandbox();
  for (const round of ['a', 'b']) {
    const members = await Promise.all(
      Array.from({ length: 10 }, (_, index) => box.json('summon', round + index, '--', 'cat')),
    );
    expect(new Set(members.map(({ slot }) => slot)).size).toBe(10);
    expect(await box.json('list')).toHaveLength(10);
    await box.killCrew();
    expect(await box.json('list'), 'a stale socket and lock mean no server').toEqual([]);
  }
});

test('a removed socket comes back, private to the user, and no member is lost', async () => {
  const box = new Sandbox();
  const { pid } = await box.program('a', '');
  rmSync(dirname(box.lock.socket), { recursive: true });
  expect(await box.member('a')).toMatchObject({ pid });
  expect([dirname(box.lock.socket), box.stateDir].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700]);
});

test('garbage on the socket and another protocol version get errors, and harm nobody', async () => {
  const box = new Sandbox();
  const { pid } = await box.program('a', '');
  const reply = async (text) => (await connect(box.lock.socket).setEncoding('utf8').end(text).toArray()).join('');
  const request = (change) => `${JSON.stringify({ version: 1, op: 'list', args: {}, cwd: '/', env: {}, ...change })}\n`;
  for (const text of [
    '\0\xff{{{\n',
    'null\n',
    request({ op: '__proto__' }),
    request({ op: 'screen', args: { name: 7 } }),
  ]) {
    expect(await reply(text)).toContain('"error"');
  }
  expect(await reply(request({ version: 0 }))).toContain('crew restart');
  expect(await box.member('a')).toMatchObject({ pid });
});

test('stop ends the members and the server', async () => {
  const box = new Sandbox();
  const { pid } = await box.program('a', '');
  const server = box.lock.pid;
  expect(await box.json('stop')).toEqual({ stopped: ['a'] });
  expect([pid, server].map(isRunning)).toEqual([false, false]);
  expect(await box.json('stop')).toEqual({ stopped: [] });
});

test('bad input gets a sentence and the right exit code, and no member is lost', async () => {
  const box = new Sandbox();
  const { pid } = await box.program('flint', '');
  const cases = [
    [['summon', 'a', '--client', 'claud'], 2, 'Did you mean "claude"?'],
    [['summon', 'FLINT', '--', 'cat'], 2, 'is taken'],
    [['summon', 'two words', '--', 'cat'], 2, 'whitespace'],
    [['summon', 'a\x1b[2Jb', '--', 'cat'], 2, 'is not a name'],
    [['summon', 'all', '--', 'cat'], 2, 'Choose another name'],
    [['summon', 'a', '--', 'no-such-program'], 3, 'no such executable'],
    [['summon', 'a', '--client', 'codex'], 3, 'Install Codex'],
    [['summon', 'a'], 3, 'No agent client'],
    [['summon', 'a', '--cwd', 'nowhere', '--', 'cat'], 2, 'no folder'],
    [['summon'], 2, 'needs NAME'],
    [['screen', 'flnt'], 2, 'Did you mean "flint"?'],
    [['reset', 'flint'], 2, 'no command that resets'],
    [['dashboard'], 2, 'needs a terminal'],
  ];
  for (const [args, exitCode, cause] of cases) {
    const result = await box.run(args);
    expect(result, args.join(' ')).toMatchObject({ exitCode, stdout: '', stderr: expect.stringContaining(cause) });
    expect(result.stderr).toMatch(/^crew: [^\n\x1b]+\n$/);
  }
  expect(await box.json('list')).toMatchObject([{ name: 'flint', pid }]);
});

test('binary noise from a pane harms neither the server nor its neighbour', async () => {
  const box = new Sandbox();
  await box.shell();
  const terminal = box.open();
  const noise = `let x = 7; const bytes = Buffer.alloc(3e6).map(() => (x = (x * 48271) % 2147483647) >> 8);`;
  await box.program(
    'noise',
    `${noise} process.stdin.once('data', () => process.stdout.write(bytes, () => console.log('\\x18\\x1bccalm')))`,
  );
  await terminal.shows('noise');
  terminal.press('F2', 'x');
  await terminal.shows('calm');
  terminal.press('F1', 'echo $((6 * 7))\r');
  await terminal.shows('│42');
});

test('a crew is limited to 128 members', async () => {
  const box = new Sandbox();
  const summonHalf = async (from) => {
    for (let index = from; index < 128; index += 2) await box.crew('summon', `m${index}`, '--', 'cat');
  };
  await Promise.all([summonHalf(0), summonHalf(1)]);
  expect(await box.run(['summon', 'more', '--', 'cat'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('128'),
  });
  const terminal = box.open();
  terminal.press('F12', '/m117', 'Enter');
  await terminal.shows('─ m117 · command');
});

test("a member gets its summoner's environment, without the markers of the agent or multiplexer around", async () => {
  const box = new Sandbox();
  await box.run(['summon', 'first', '--', 'cat'], { env: { ONLY_FIRST: '1' } });
  const markers = {
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    TMUX: 'x',
    TMUX_PANE: '%1',
    TERM_PROGRAM: 'tmux',
    ZELLIJ: '0',
  };
  const own = {
    CLAUDE_CODE_USE_BEDROCK: '1',
    CODEX_HOME: '/codex',
    VIRTUAL_ENV: '/venv',
    PATH: `/venv/bin:${box.bin}`,
  };
  await box.run(['summon', 'second', '--', 'env'], { env: { ...markers, ...own } });
  await box.crew('wait', 'second', '--state', 'exited');
  const env = Object.fromEntries(
    (await box.crew('screen', 'second', '--all'))
      .trim()
      .split('\n')
      .map((line) => line.split('=')),
  );
  expect(env).toMatchObject({
    ...own,
    PATH: expect.stringContaining(own.PATH),
    CREW_AGENT: 'second',
    COLORTERM: 'truecolor',
  });
  expect(Object.keys(env).filter((name) => name in markers || ['ONLY_FIRST', 'NODE_ENV'].includes(name))).toEqual([]);
});

test("members' SSH_AUTH_SOCK follows the person to a new connection", async () => {
  const box = new Sandbox();
  const [before, after] = ['old', 'new'].map((name) => box.write(`../${name}-agent`, `the ${name} agent\n`));
  await box.run(['summon', 'sh', '--client', 'shell'], { env: { SSH_AUTH_SOCK: before } });
  rmSync(before);
  const terminal = box.open(['dashboard'], { env: { SSH_AUTH_SOCK: after } });
  await terminal.shows('sh>');
  terminal.press('cat "$SSH_AUTH_SOCK"\r');
  await terminal.shows('the new agent');
});

test('copies of one client start apart from each other', async () => {
  const box = new Sandbox();
  writeFileSync(join(box.bin, 'claude'), '#!/bin/sh\nexec cat\n', { mode: 0o755 });
  const members = await Promise.all(['a', 'b', 'c'].map((name) => box.json('summon', name)));
  const times = members.map(({ since }) => since).sort();
  expect(Math.min(times[1] - times[0], times[2] - times[1])).toBeGreaterThan(300);
});
