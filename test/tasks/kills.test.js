import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

/** Runs crew with a git that kills it just before or just after the first call whose arguments match. */
async function killedAt(box, args, when, pattern) {
  const real = `'${join(box.bin, 'git')}' "$@"`;
  const end = `kill -KILL "$(cat '${join(box.base, 'pid')}')"`;
  const kill = when === 'after' ? `${real}; ${end}` : end;
  box.write('../trap/git', `#!/bin/sh\ncase "$*" in ${pattern}) ${kill}; exit 1;; esac\nexec ${real}\n`, {
    mode: 0o755,
  });
  const running = box.run(args, { env: { PATH: `${join(box.base, 'trap')}:${box.bin}` } });
  box.write('../pid', String(running.pid));
  expect((await running).signal).toBe('SIGKILL');
}

const subjects = (box) => box.git('log', '--first-parent', '--format=%s', 'main').split('\n');

test.each([
  ['after', '*worktree?add*', 'one'],
  ['after', '*--no-commit*', 'one'],
  ['after', '*--allow-empty*', 'one'],
  ['before', '*--ff-only*', 'one'],
  ['after', '*--ff-only*', 'two'],
  ['before', '*worktree?remove*', 'two'],
  ['after', '*write-tree*', 'one'],
  ['after', '*ls-files?--stage*', 'two'],
])('a close that is killed %s git %s is finished by the next', async (when, pattern, content) => {
  const box = new TaskSandbox();
  await box.reviewed();
  await killedAt(box, ['close', '1', '--yes'], when, pattern);
  expect([box.git('show', 'main:src/a.txt'), box.read('src/a.txt')]).toEqual([content, `${content}\n`]);
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
  expect(subjects(box)).toEqual(['feat: change a', 'chore: change files']);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(box.git('branch', '--format=%(refname:short)')).toBe('crew/001-change-a\nmain');
});

test.each([
  ['after', '*revert*', 'two'],
  ['before', '*--ff-only*', 'two'],
  ['after', '*--ff-only*', 'one'],
  ['after', '*commit-tree*', 'one'],
  ['after', '*merge*--no-edit*', 'one'],
])('an undo that is killed %s git %s is finished by the next', async (when, pattern, content) => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  await box.crew('close', '1', '--yes');
  await killedAt(box, ['undo', '1', '--yes'], when, pattern);
  expect([box.git('show', 'main:src/a.txt'), box.read('src/a.txt')]).toEqual([content, `${content}\n`]);
  expect(await box.json('undo', '1', '--yes')).toMatchObject({ status: 'building', merged: false });
  expect(subjects(box)).toHaveLength(3);
  expect(await box.json('card', '1')).toMatchObject({ changed: ['src/a.txt'] });
  expect(box.git('show', `${task.branch}:src/a.txt`)).toBe('two');
});

test('a kill of the whole process group does not leave the checkout half updated', async () => {
  const box = new TaskSandbox({}, { '.gitattributes': 'src/b.txt filter=trap\n' });
  await box.reviewed({ 'src/a.txt': 'two\n', 'src/b.txt': 'two\n' });
  // git runs this between writing the two files.
  box.git('config', 'filter.trap.smudge', `[ "$PWD" != '${box.repo}' ] || kill -KILL "-$(cat ../group)"; cat`);
  const running = box.run(['close', '1', '--yes'], { detached: true });
  box.write('../group', String(running.pid));
  expect((await running).signal).toBe('SIGKILL');
  await expect.poll(() => box.git('show', 'main:src/b.txt')).toBe('two');
  expect([box.read('src/a.txt'), box.read('src/b.txt')]).toEqual(['two\n', 'two\n']);
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
});

/** A task that changes, adds and deletes files. In the main checkout, git runs the command once, before it writes the last. */
async function interrupted(command) {
  const box = new TaskSandbox({}, { '.gitattributes': 'src/z.txt filter=trap\n', 'src/z.txt': 'one\n' });
  const task = await box.started({ files: ['src/'] });
  rmSync(join(task.dir, 'src/b.txt'));
  await box.pass(task, { 'src/a.txt': 'two\n', 'src/new.txt': 'new\n', 'src/z.txt': 'two\n' });
  box.git('config', 'filter.trap.smudge', `[ "$PWD" != '${box.repo}' ] || ! rm ../armed || ${command}; cat`);
  box.git('config', 'filter.trap.clean', 'cat');
  box.git('config', 'filter.trap.required', 'true');
  box.write('../armed', '');
  box.write('README.md', 'Mine\n');
  return box;
}

const edits = (box) => box.git('status', '--short', '--', 'src', 'README.md');

test.each([
  ['is killed', 'kill -KILL $PPID'],
  ['fails', 'exit 1'],
])('when git %s halfway through the checkout, crew says so and puts the files back', async (_, command) => {
  const box = await interrupted(command);
  expect(await box.refused(['close', '1', '--yes'])).toMatch(/main has not moved.*src\/a.txt.*src\/new.txt.* put back/);
  expect(edits(box)).toBe(' M README.md');
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
  expect([edits(box), box.read('src/z.txt')]).toEqual([' M README.md', 'two\n']);
});

test('when crew and git both die in the checkout, the next close names the files, and spares a later edit', async () => {
  const box = await interrupted('kill -KILL "$(cat ../pid)" $PPID');
  const running = box.run(['close', '1', '--yes']);
  box.write('../pid', String(running.pid));
  expect((await running).signal).toBe('SIGKILL');
  expect(await box.refused(['close', '1', '--yes'])).toMatch(/interrupted.*src\/a.txt[\s\S]*index.lock/);
  rmSync(join(box.repo, '.git/index.lock'));
  box.write('src/a.txt', 'edited since\n');
  expect(await box.refused(['close', '1', '--yes'])).toContain('your changes to src/a.txt');
  expect([edits(box), box.read('src/a.txt')]).toEqual([' M README.md\n M src/a.txt', 'edited since\n']);
});

test('a task whose close was killed cannot be dropped or sent back until that is settled', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  await killedAt(box, ['close', '1', '--yes'], 'after', '*--ff-only*');
  expect(await box.refused(['drop', '1', '--yes'])).toContain('crew merge 001');
  expect(await box.refused(['reply', '1', 'Again'])).toContain('crew merge 001');
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
});

test('after a killed undo, close does not claim that the task has landed', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  await box.crew('close', '1', '--yes');
  box.git('branch', '--delete', '--force', task.branch);
  await killedAt(box, ['undo', '1', '--yes'], 'after', '*--ff-only*');
  box.commit({ 'README.md': 'Later\n' });
  expect(await box.refused(['close', '1', '--yes'])).toContain('is building');
  expect(await box.json('card', '1')).toMatchObject({ changed: ['src/a.txt'] });
});

test('a hand-over that is killed after its commit is finished by the next', async () => {
  const box = new TaskSandbox();
  const task = await box.started();
  box.edit({ 'src/a.txt': 'two\n' }, task.dir);
  await killedAt(box, ['done', '1'], 'after', '*--allow-empty*');
  expect(await box.json('done', '1')).toMatchObject({ status: 'review', rounds: 1 });
});

test('a worktree whose folder was deleted is cut again with its commits', async () => {
  const box = new TaskSandbox();
  const task = await box.started();
  box.commit({ 'src/a.txt': 'two\n' }, task.dir);
  rmSync(task.dir, { recursive: true });
  await box.crew('run', '1', '--no-agent');
  expect(await box.json('gate', '1')).toMatchObject({ ok: true });
});
