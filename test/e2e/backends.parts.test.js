import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { CREW, FAKE_AGENT, isRunning, Sandbox } from '../support/sandbox.js';

function sleeper() {
  const child = spawn('sleep', ['900']);
  onTestFinished(() => child.kill());
  return child;
}

test('under tmux a member takes keys and guarded messages like any other', async () => {
  const box = new Sandbox();
  const log = box.write('../log', '');
  expect(await box.json('summon', 'ada', '--backend', 'tmux', '--', 'node', FAKE_AGENT, '--log', log)).toMatchObject({
    backend: 'tmux',
  });
  await box.crew('wait', 'ada', '--text', 'ready', '--state', 'idle');
  await box.crew('keys', 'ada', 'draft', 'ctrl+b');
  const sent = await box.send('ada', 'two\nlines; $(x)');
  expect(sent.reason).toBe('draft');
  await box.crew('keys', 'ada', 'Enter');
  await box.crew('wait', 'ada');
  const prompts = box
    .read('../log')
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).prompt ?? []);
  expect(prompts).toEqual(['draft\x02', `[crew ${sent.id} from person] two\nlines; $(x) `]);
});

test('under tmux a member outlives a crash of the server, and release still ends it', async () => {
  const box = new Sandbox();
  await box.crew(
    'summon',
    'a',
    '--backend',
    'tmux',
    '--',
    'sh',
    '-c',
    'echo "pid $$ [$TMUX] $0"; exec cat',
    "it's #1;",
  );
  await box.crew('wait', 'a', '--text', "\\[\\] it's #1;");
  const screen = await box.crew('screen', 'a');
  await box.killServer();
  await box.crew('resume');
  await box.crew('wait', 'a', '--text', 'pid');
  expect(await box.crew('screen', 'a')).toBe(screen);
  await box.crew('release', 'a');
  expect(isRunning(/\d+/.exec(screen)[0])).toBe(false);
});

test('under tmux the exit code and the last screen are kept; mux falls back with a warning', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'a', '--backend', 'tmux', '--', 'sh', '-c', 'echo last words; exit 3');
  expect(await box.json('wait', 'a', '--state', 'exited')).toMatchObject({ detail: 'exit code 3' });
  expect(await box.crew('screen', 'a')).toBe('last words\n');
  expect((await box.run(['summon', 'b', '--backend', 'mux', '--', 'cat'])).stderr).toContain('b is embedded');
});

test('an external member is listed and guarded by its process, takes no mail, and is never ended by crew', async () => {
  const box = new Sandbox();
  const [first, second] = [sleeper(), sleeper()];
  const register = (pid, name = 'scout') =>
    box.run(['register', name, '--client', 'codex', '--backend', 'external', '--pid', `${pid}`, '--json']);
  const { instance } = JSON.parse((await register(first.pid)).stdout);
  expect((await register(second.pid)).stderr).toContain(`belongs to process ${first.pid}`);
  expect([(await register(2 ** 22 + 9, 'ghost')).exitCode, (await register(first.pid, 'a b')).exitCode]).toEqual([
    2, 2,
  ]);
  expect(await box.run(['message', 'scout', 'hi'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is external'),
  });
  await box.killServer();
  await box.open().shows(/External.*\n.*scout/);
  expect(await box.json('list')).toMatchObject([
    { name: 'scout', backend: 'external', pid: first.pid, state: 'unknown' },
  ]);

  await box.crew('release', 'scout');
  await register(second.pid);
  expect(await box.json('deregister', 'scout', '--instance', instance)).toMatchObject({ removed: false });
  await box.program('scout', '');
  expect(await box.json('list')).toMatchObject([{ backend: 'embedded' }]);
  expect([first.pid, second.pid].map(isRunning)).toEqual([true, true]);
});

test('register finds the client above it through shells, and a dead one is removed in time', async () => {
  const box = new Sandbox();
  writeFileSync(join(box.bin, 'claude'), `#!/bin/sh\nsh -c 'node "${CREW}" register scout; true'; read line\n`, {
    mode: 0o755,
  });
  const client = execa('claude', { cwd: box.repo, env: box.env, extendEnv: false, reject: false });
  await expect.poll(() => box.json('list')).toMatchObject([{ name: 'scout', client: 'claude', pid: client.pid }]);
  client.stdin.end();
  await client;
  await expect.poll(() => box.read('.crew/external-agents.json'), { interval: 250 }).not.toContain('scout');
});

test('under tmux a program still takes mail after a crash of the server, once its box is known', async () => {
  const box = new Sandbox();
  const log = box.write('../log', '');
  await box.crew('summon', 'ada', '--backend', 'tmux', '--', 'node', FAKE_AGENT, '--log', log);
  await box.crew('wait', 'ada', '--text', 'ready', '--state', 'idle');
  await box.killServer();
  await box.crew('resume');
  await box.crew('wait', 'ada', '--text', 'ready', '--state', 'idle');
  expect((await box.send('ada', 'still there?')).reason).toBe('draft');
  await box.crew('keys', 'ada', 'Enter');
  await expect.poll(() => box.read('../log')).toContain('still there?');
});
