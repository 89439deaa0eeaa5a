// A member's sandbox through restarts, sleep and failures. None of this depends on the client.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { npmRegistry } from '../support/registry.js';
import { claude } from './setups/claude.js';
import { prepare } from './support/client-sandbox.js';

const { run } = claude.tools;
const PORT = 4391;
const LISTEN = `node -e 'http.createServer((_, r) => r.end("still " + "up")).listen(${PORT}, () => fs.writeFileSync("/tmp/up", ""))' >/dev/null 2>&1 & echo $! >/tmp/pid; until [ -e /tmp/up ]; do :; done`;
const get = (url) => `node -e 'fetch("${url}").then((r) => r.text()).then(console.log)'`;
const fromOutside = () =>
  fetch(`http://127.0.0.1:${PORT}`).then(
    (response) => response.text(),
    () => 'closed',
  );

test('a sandbox keeps its servers through a crash of crew, and its scratch files through sleep', async () => {
  const ada = await prepare(claude);
  const { sandbox } = ada;
  sandbox.link('rm');
  const registry = await npmRegistry(sandbox);
  sandbox.write('../home/.npmrc', `registry=${registry.url}\n`);
  await ada.summon('--cwd', sandbox.worktree());
  await ada.calls(run(LISTEN));
  await expect.poll(fromOutside).toBe('still up');

  await sandbox.killServer();
  const result = await ada.calls(run(`${get(`http://localhost:${PORT}`)}; ${get(`${registry.url}tiny`)}; crew list`));
  expect(result).toMatch(/still up\n.*dist-tags.*\n.*ada/s);
  await expect.poll(fromOutside).toBe('still up');

  expect(await sandbox.refused(['sleep', 'ada'])).toContain('that would end node -e');
  await ada.calls(run('kill $(cat /tmp/pid); echo kept over night >/tmp/note'));
  await sandbox.crew('sleep', 'ada');
  await ada.is('asleep');
  expect(await fromOutside()).toBe('closed');
  expect(await ada.calls(run('cat /tmp/note; echo x >~/mine'))).toMatch(/kept over night\n.*Read-only/);

  await ada.calls(run(`rm /tmp/up; ${LISTEN}`));
  await expect.poll(fromOutside).toBe('still up');
  await sandbox.crew('release', 'ada');
  await expect.poll(fromOutside).toBe('closed');
});

test('a command that the person interrupts ends inside the sandbox too', async () => {
  const ada = await prepare(claude);
  await ada.summon('--cwd', ada.sandbox.worktree());
  ada.model.willCall(run(`node -e 'fs.writeFileSync("pid", String(process.pid)); setInterval(() => {}, 1000)'`));
  await ada.tell('Run it.');
  await expect.poll(() => ada.has('trees/side/pid')).toBe(true);
  await ada.keys('Escape');
  await ada.is('idle');
  expect(await ada.calls(run('while kill -0 $(cat pid); do :; done 2>/dev/null; echo "has $((0)) left"'))).toContain(
    'has 0 left',
  );
});

test('with no sandbox a member asks, and with one that fails to start its command is refused', async () => {
  const ada = await prepare(claude);
  const { sandbox } = ada;
  const dir = sandbox.worktree();
  const write = run(`node -e 'fs.writeFileSync("made", "")'`);
  await ada.summon('--cwd', dir);
  await ada.is();
  rmSync(join(sandbox.bin, 'bwrap'));
  expect(await ada.calls(write)).toContain('The sandbox cannot start');

  await sandbox.crew('release', 'ada');
  await ada.summon('--cwd', dir);
  await ada.asks(write, claude.texts.permission);
  expect(ada.has(join(dir, 'made'))).toBe(false);
});

test('file tools can write a folder that the person has allowed, and no other', async () => {
  const ada = await prepare(claude);
  const { sandbox } = ada;
  await ada.summon('--cwd', sandbox.worktree());
  await ada.calls(run('true'));
  await sandbox.crew('allow', '~/output');
  for (const path of ['../home/output/a.txt', '../home/b.txt'])
    await ada.calls(claude.tools.write(join(sandbox.repo, path)));
  expect([ada.has('../home/output/a.txt'), ada.has('../home/b.txt')]).toEqual([true, false]);
});
