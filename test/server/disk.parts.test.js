import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { programPath } from '../support/programs.js';
import { TaskSandbox } from '../support/tasks.js';

/** Puts the repository on a small disk in a mount namespace. Returns the way to run a shell command there. */
function onSmallDisk(box) {
  box.link('unshare', 'mount', 'cp', 'find', 'truncate');
  const { failed, stderr } = execaSync(programPath('unshare'), ['--map-root-user', '--mount', 'true'], {
    reject: false,
  });
  if (failed) throw new Error(`This test needs root or unprivileged user namespaces, to mount a disk. ${stderr}`);
  const options = { cwd: box.base, env: box.env, extendEnv: false, buffer: false };
  const shell = execa('unshare', ['--map-root-user', '--mount', 'sh'], options);
  const lines = createInterface(shell.stdout)[Symbol.asyncIterator]();
  onTestFinished(async () => {
    shell.stdin.end('crew stop\n');
    await shell;
  });
  shell.stdin.write(
    'cp -a atlas was && mount -t tmpfs -o size=2m small atlas && cp -a was/. atlas && cd atlas || exit\n',
  );
  return async (command) => {
    shell.stdin.write(`{ ${command}; } </dev/null 2>&1; echo; echo END\n`);
    const output = [];
    for (let next = await lines.next(); !next.done && next.value !== 'END'; next = await lines.next())
      output.push(next.value);
    return output.join('\n').trim();
  };
}

test('on a full disk crew says so, spoils no file and goes on when there is room', async () => {
  const settings = '{ "model": "mine" }';
  const box = new TaskSandbox({}, { '.claude/settings.json': settings });
  await box.reviewed({ 'src/a.txt': 'two\n', 'src/large.txt': 'x'.repeat(400_000) });
  const sh = onSmallDisk(box);
  const { pid } = JSON.parse(await sh('crew summon a --json -- cat'));
  const emptyFiles = () => sh('find . -type f -empty');
  const before = await emptyFiles();

  await sh('cat /dev/zero > filler');
  for (const command of ['message a "$(seq 3000)"', 'summon b -- cat', 'spec More', 'close 1 --yes', 'init --yes'])
    expect(await sh(`crew ${command}`), command).toContain('The disk is full');
  expect(await sh('crew board')).toContain('ready to merge');
  expect(await emptyFiles()).toBe(before);
  expect(await sh('cat .claude/settings.json')).toBe(settings);

  // Room for all but the large file.
  await sh('truncate --size=-300K filler');
  expect(await sh('crew close 1 --yes; cat src/a.txt')).toMatch(/disk is too full.*\none$/);

  await sh('rm filler');
  expect(await sh('crew close 1 --yes; cat src/a.txt')).toMatch(/merged\.\ntwo$/);
  expect(JSON.parse(await sh('crew list --json'))).toMatchObject([{ pid }]);

  await sh('crew stop');
  // The disk is busy until the system has closed the files of the server that ended.
  await expect.poll(() => sh(`mount -o remount,ro,bind ${join(box.base, 'atlas')}`)).toBe('');
  expect(await sh('crew board; crew spec More')).toMatch(/merged[\s\S]*is read-only/);
});
