import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { CREW, isRunning, Sandbox } from '../support/sandbox.js';

function sleeper() {
  const child = spawn('sleep', ['900']);
  onTestFinished(() => child.kill());
  return child;
}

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
  await box.killCrew();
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
