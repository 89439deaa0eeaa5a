import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { confined, gateWith, SCRIPTED, start } from '../support/confined.js';
import { programPath } from '../support/programs.js';

/** A task whose gate waits, so that the test can run commands in its sandbox as a member would. */
async function held(files) {
  const box = confined({ verify: 'mkfifo /tmp/held; touch up; read -r _ </tmp/held' }, files).link('mkfifo');
  const task = await start(box);
  box.commit({ 'src/a.txt': 'two\n' }, task.dir);
  const gate = box.run(['gate', task.id]);
  await expect.poll(() => existsSync(join(task.dir, 'up'))).toBe(true);
  rmSync(join(task.dir, 'up'));
  const boxes = join(box.stateDir, 'sandboxes');
  const options = { cwd: task.dir, env: box.env, extendEnv: false, reject: false, all: true };
  const run = (line) => execa(join(boxes, readdirSync(boxes)[0], 'run'), ['bash', '-ec', line], options);
  onTestFinished(() => Promise.all([run('echo >/tmp/held'), gate]));
  const subjects = () => box.git('log', '--format=%s', `main..${task.branch}`).split('\n');
  return { box, task, run, subjects };
}

test('with packed refs, a command commits, rebases and undoes on its branch, and the repository has each step', async () => {
  const box = confined(SCRIPTED);
  const task = await start(box);
  box.commit({ 'README.md': 'The base has moved.\n' });
  box.git('gc', '--quiet');
  const { output } = await gateWith(
    box,
    task,
    `echo two >src/a.txt; git commit -qam First; git rebase --quiet main; git commit -q --amend -m Second
    git commit -q --allow-empty -m Third; git reset -q HEAD~; git mv src/b.txt src/c.txt; git commit -qm Fourth`,
  );
  expect(output).toContain('a new commit');
  expect(box.git('log', '--format=%s', `main..${task.branch}`)).toBe('Fourth\nSecond\nchore: change files');
  expect(box.git('merge-base', 'main', task.branch)).toBe(box.tip());
  expect(box.git('-C', task.dir, 'status', '--short')).toBe('');
  box.git('fsck', '--no-dangling');
});

test("a commit is signed with a key that the repository's hook cannot read", async () => {
  const box = confined().link('ssh-keygen');
  const key = join(box.home, 'key');
  execaSync(programPath('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  for (const pair of [
    ['gpg.format', 'ssh'],
    ['user.signingKey', key],
    ['commit.gpgSign', 'true'],
  ])
    box.git('config', ...pair);
  const task = await start(box);
  box.write('.git/hooks/commit-msg', `#!/bin/sh\ncat ${key} || printf '\\n\\nNo key\\n' >>"$1"\n`, { mode: 0o755 });
  await box.pass(task, { 'src/a.txt': 'two\n' });
  await box.crew('merge', task.id, '--yes');
  expect(box.git('cat-file', 'commit', 'main')).toMatch(/\ngpgsig .*No key/s);
});

test('no commit is lost while other commands run beside it', async () => {
  const { run, subjects } = await held();
  let isDone = false;
  const beside = async () => {
    while (!isDone) await run(':');
  };
  const others = [beside(), beside()];
  const script = 'for at in 1 2 3 4 5 6 7 8; do git commit --quiet --allow-empty --message=$at; done';
  for (let round = 0; round < 5; round++) expect((await run(script)).all).toBe('');
  isDone = true;
  await Promise.all(others);
  expect(subjects()).toHaveLength(41);
});

test.each(['gc --quiet', 'pack-refs --all'])('a commit outlasts git %s', async (command) => {
  const { box, run, subjects } = await held();
  await run(`echo three >src/a.txt; git commit -qam Kept; git ${command}`);
  expect(subjects()[0]).toBe('Kept');
  expect((await run('git commit -q --allow-empty -m Next')).exitCode).toBe(0);
  expect(subjects().slice(0, 2)).toEqual(['Next', 'Kept']);
  box.git('fsck', '--no-dangling');
});

test('if the branch moves outside during a command, its commit is saved and it is told', async () => {
  const { box, task, run, subjects } = await held();
  const command = run('git commit -q --allow-empty -m Inside; touch up; until [ -e go ]; do :; done');
  await expect.poll(() => existsSync(join(task.dir, 'up'))).toBe(true);
  box.git('-C', task.dir, 'commit', '--quiet', '--allow-empty', '--message=Outside');
  writeFileSync(join(task.dir, 'go'), '');
  expect(await command).toMatchObject({ exitCode: 1, all: expect.stringContaining('Someone else has moved') });
  expect(subjects()[0]).toBe('Outside');
  expect(box.git('for-each-ref', '--format=%(subject)', 'refs/crew/saved')).toBe('Inside');
  expect((await run('git log -1 --format=%s')).all).toBe('Outside');
});

test("a merge keeps the person's new settings file, and a command's own is taken away", async () => {
  const { box, task, run } = await held();
  box.commit({ '.mcp.json': '{}\n' });
  expect((await run('git merge --quiet --no-edit main; git status --short')).all).toBe('');
  expect(existsSync(join(task.dir, '.mcp.json'))).toBe(true);
  expect((await run('echo "{}" >opencode.json')).all).toContain('Only the person may make');
});

test('the worker can edit its files while a rebase waits on a conflict', async () => {
  const { box, task, run, subjects } = await held();
  box.commit({ 'src/a.txt': 'other\n' });
  expect((await run('git rebase main')).all).toContain('CONFLICT');
  const guard = async (path) => {
    const call = { cwd: task.dir, tool_name: 'Write', tool_input: { file_path: join(task.dir, path) } };
    return (await box.run(['hook', 'scope'], { cwd: task.dir, input: JSON.stringify(call) })).stdout;
  };
  expect([await guard('src/a.txt'), await guard('README.md')]).toEqual([
    '',
    expect.stringContaining('outside the files'),
  ]);
  expect((await run('echo both >src/a.txt; git add src; GIT_EDITOR=: git rebase --continue')).all).toContain(
    'Successfully',
  );
  expect([subjects().length, box.git('show', `${task.branch}:src/a.txt`)]).toEqual([1, 'both']);
});

test('pointing HEAD at another branch gives the next sandbox no right to it', async () => {
  const box = confined({
    prepare: ['test ! -e src/turn || git symbolic-ref HEAD refs/heads/develop'],
    verify: 'git commit --quiet --allow-empty --message=Sly',
  });
  const task = await start(box);
  box.commit({ 'src/turn': '' }, task.dir);
  box.git('branch', 'develop', task.branch);
  expect(await box.refused(['gate', task.id])).toContain('Read-only file system');
  expect(box.tip('develop')).toBe(box.tip(task.branch));
});
