import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

test("the board's index never shows what the files and the ledger do not", async () => {
  const box = new TaskSandbox();
  const first = await box.started();
  const second = await box.draft({ title: 'Change b', files: ['src/b.txt'], fields: `after: [${first.id}]\n` });
  const path = '.claude/tasks/002-change-b.md';
  const index = join(box.stateDir, 'board.json');
  const steps = [
    () => box.write(path, box.read(path).replace('# Change b', '# Change c')),
    () => box.crew('approve', second.id, '--yes'),
    () => box.crew('drop', first.id, '--yes'),
    () => box.configure({ verify: 'false' }),
    () => rmSync(first.path) || writeFileSync(index, '["cut sho') || box.draft(),
  ];
  let last = await box.json('board');
  for (const step of steps) {
    await step();
    const indexed = await box.json('board');
    expect(indexed).not.toEqual(last);
    rmSync(index);
    last = await box.json('board');
    expect(indexed).toEqual(last);
  }
});

test('a branch that is gone is marked, whether or not refs are packed', async () => {
  const box = new TaskSandbox();
  const { dir, branch } = await box.started();
  const isGone = async () => (await box.crew('board')) && box.read('.claude/tasks/BOARD.md').includes('(gone)');
  expect(await isGone()).toBe(false);
  box.git('pack-refs', '--all');
  expect(await isGone()).toBe(false);
  box.git('worktree', 'remove', dir);
  box.git('branch', '--delete', branch);
  expect(await isGone()).toBe(true);
});

test('a gate is logged once, however many came before it', async () => {
  const box = new TaskSandbox();
  const { id, dir } = await box.started();
  box.commit({ 'src/a.txt': 'two\n' }, dir);
  for (let count = 0; count < 3; count++) await box.crew('gate', id);
  expect(box.read('.claude/crew/log.jsonl').match(/"event":"gate"/g)).toHaveLength(3);
});

test('a code cache that is damaged, or cannot be written, changes nothing', async () => {
  const box = new TaskSandbox();
  delete box.env.XDG_CACHE_HOME;
  await box.draft();
  const board = await box.crew('board');
  const dir = join(box.home, '.cache/crew');
  expect(readdirSync(dir)).not.toEqual([]);
  for (const name of readdirSync(dir))
    writeFileSync(join(dir, name), readFileSync(join(dir, name)).fill(0, 4096, 12_288));
  expect(await box.crew('board')).toBe(board);
  expect(await box.run(['board'], { env: { XDG_CACHE_HOME: '/dev/null' } })).toMatchObject({
    stdout: board,
    stderr: '',
  });
});
