import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

const amend = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

test('work that passes only thanks to an ignored file does not land', async () => {
  const box = new TaskSandbox({ verify: 'grep -q . src/lib/u.txt' }, { '.gitignore': 'lib/\n' });
  const task = await box.started({ files: ['src/'] });
  await box.pass(task, { 'src/a.txt': 'two\n', 'src/lib/u.txt': 'needed\n' });
  const before = box.tip();
  expect(await box.refused(['close', task.id, '--yes'])).toContain('in a clean checkout');
  expect([box.tip(), readFileSync(`${task.dir}/src/lib/u.txt`, 'utf8')]).toEqual([before, 'needed\n']);
});

test('a card shows no ticks over code that changed after its review, and done takes it round again', async () => {
  const box = new TaskSandbox({ reviewRounds: 1 });
  const { id, dir } = await box.reviewed();
  box.commit({ 'src/a.txt': 'three\n' }, dir);
  const card = await box.crew('card', id);
  expect(card).toContain('✗ Not reviewed: src/a.txt changed');
  expect(card).not.toContain('✓');
  expect(await box.json('done', id)).toMatchObject({ status: 'review', rounds: 2 });
});

test('an agent cannot throw a passed review away', async () => {
  const box = new TaskSandbox();
  const { id } = await box.reviewed();
  expect(await box.refused(['review', id], { env: { CLAUDECODE: '1' } })).toContain('Only the person');
  expect((await box.task(id)).waitsFor).toBe('merge');
});

test('a new deploy command or note keeps the review; a changed section voids it and gets a round', async () => {
  const box = new TaskSandbox({ reviewRounds: 1 });
  const { id, path } = await box.reviewed();
  box.configure({ reviewRounds: 1, deploy: { command: 'true' } });
  amend(path, (text) => `${text}\n## Notes\n\nUse v2.\n`);
  expect((await box.json('approve', id, '--yes')).waitsFor).toBe('merge');
  expect(await box.crew('card', id)).toContain('Use v2.');
  amend(path, (text) => `${text}\n## Blocked users\n\nThey get 404.\n`);
  expect((await box.json('approve', id, '--yes')).status).toBe('building');
  expect((await box.json('done', id)).status).toBe('review');
});

test('an order or a file list that could never be met is refused, or raised', async () => {
  const box = new TaskSandbox();
  const approve = ({ id }) => box.refused(['approve', id, '--yes']);
  const first = await box.draft({ fields: 'after: [002]\n' });
  expect(await approve(first)).toContain('002, which is no task');
  const second = await box.draft({ files: ['src'], fields: 'after: [001]\n' });
  expect(await approve(second)).toContain('leads back to this task');
  amend(first.path, (text) => text.replace('after: [002]\n', '').replace('src/a.txt', 'src'));
  expect(await approve(first)).toContain('Write it as src/');
  await box.crew('approve', second.id, '--yes');
  await box.crew('drop', first.id, '--yes');
  expect(await box.task(second.id)).toMatchObject({ waitsFor: 'approval', note: expect.stringContaining('dropped') });
});

test('a worktree that cannot be prepared holds up no other', async () => {
  const box = new TaskSandbox({ prepare: 'case $PWD in *001) exit 1;; esac' });
  for (const file of ['src/a.txt', 'src/b.txt'])
    await box.crew('approve', (await box.draft({ files: [file] })).id, '--yes');
  expect(await box.refused(['run', '--all', '--no-agent'])).toContain('task 001 could not be prepared');
  expect((await box.task('002')).status).toBe('building');
});

test("crew's own commit keeps the convention", async () => {
  const box = new TaskSandbox();
  const { branch } = await box.reviewed(undefined, { title: 'Add a banner.' });
  expect(box.git('log', '-1', '--format=%s', branch)).toBe('feat: add a banner');
});
