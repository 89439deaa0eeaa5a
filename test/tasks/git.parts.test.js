import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test, vi } from 'vitest';
import { GitHub } from '../support/github.js';
import { isRunning } from '../support/processes.js';
import { programPath } from '../support/programs.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 90_000 });

function signing(config) {
  const box = new TaskSandbox(config).link('ssh-keygen');
  const key = join(box.home, 'key');
  execaSync(programPath('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const settings = { 'gpg.format': 'ssh', 'user.signingKey': key, 'commit.gpgSign': 'true' };
  for (const [name, value] of Object.entries(settings)) box.git('config', name, value);
  return box;
}

/** The subjects of the commits, after the first, that have no signature. */
function unsigned(box, git = (...args) => box.git(...args)) {
  const commits = git('rev-list', '--all', '--min-parents=1').split('\n');
  expect(commits[0]).toBeTruthy();
  return commits.filter((commit) => !git('cat-file', 'commit', commit).includes('\ngpgsig '));
}

test('every commit of a merge, an undo, a conflict and a drop is signed', async () => {
  const box = signing();
  const task = await box.reviewed();
  await box.crew('close', '1', '--yes');
  await box.crew('undo', '1', '--yes');
  await box.pass(task, {});
  box.commit({ 'src/a.txt': 'theirs\n' });
  await box.refused(['close', '1', '--yes']);
  await box.pass(task, { 'src/a.txt': 'both\n' });
  box.edit({ 'src/b.txt': 'unfinished\n' }, task.dir);
  expect(await box.crew('drop', '1', '--yes')).toContain('refs/crew/saved');
  expect(unsigned(box)).toEqual([]);
});

test("the commits of a pull request are signed, though the worker's were not", async () => {
  const box = signing({ landing: 'pull-request' });
  const hub = new GitHub(box);
  const task = await box.started();
  for (const text of ['two\n', 'three\n']) {
    box.edit({ 'src/a.txt': text }, task.dir);
    box.git('-C', task.dir, 'commit', '--quiet', '--all', '--no-gpg-sign', '--message', 'fix: change a');
    await box.pass(task, {});
    await box.crew('close', '1', '--yes');
    await box.crew('reply', '1', 'More');
  }
  expect(unsigned(box, (...args) => hub.git(...args))).toEqual([]);
});

test('a signer that never answers is ended, and the person is told', async () => {
  const box = signing();
  const task = await box.started();
  box.git(
    'config',
    'gpg.ssh.program',
    box.write('../signer', '#!/bin/sh\necho $$ > "$HOME/pid"\nexec sleep 999\n', { mode: 0o755 }),
  );
  box.edit({ 'src/a.txt': 'two\n' }, task.dir);
  expect(await box.refused(['done', '1'])).toContain('could not sign');
  expect([isRunning(Number(box.read('../home/pid'))), box.tip(task.branch)]).toEqual([false, box.tip()]);
});

test.each([[[]], [['--global']]])('after init %j, Git LFS installs its hooks and pushes content', async (flags) => {
  const box = new TaskSandbox().link('git-lfs');
  box.git('lfs', 'install', '--skip-repo');
  const hub = new GitHub(box);
  await box.crew('init', ...flags);
  box.git('lfs', 'track', '*.psd');
  box.commit({ '.gitattributes': box.read('.gitattributes'), 'art.psd': 'pixels' });
  box.git('push', '--quiet', 'origin', 'main');
  const objects = readdirSync(join(hub.remote, 'lfs/objects'), { recursive: true, withFileTypes: true });
  expect(objects.filter((entry) => entry.isFile())).toHaveLength(1);
});
