import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cursorOn, goTo, numbered, openDiff, showDiff } from '../support/diffs.js';
import { PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';
import { neighbourOf } from '../support/two-crews.js';

vi.setConfig({ testTimeout: 60_000 });

async function comment(terminal, line, text) {
  await goTo(terminal, line);
  terminal.press('c', text, 'Enter');
  await terminal.shows(new RegExp(`│ ${text}[\\s\\S]*x delete`));
}

test('comments are edited, deleted, kept over a restart, and reach the worker in one message', async () => {
  const turns = { 'task-001': ['seq 1001 1009 > a.txt && crew done', 'true'], 'review-001.1': [PASS] };
  const box = await new Staffed({ turns }).start();
  await box.reaches('001', { waitsFor: 'merge' });
  const first = await openDiff(box);
  await comment(first, '1007', 'Too big');
  await comment(first, '1002', 'Why');
  first.press('c', ' this?\n--and $(that)', 'Enter');
  await comment(first, '1004', 'Never mind');
  first.press('x');
  await first.shows('Delete "Never mind"?');
  first.press('y', 'gc', 'Discarded', 'Esc', 'c', 'Rename the file', 'Enter');
  await first.shows(/3 comments[\s\S]*a\.txt +✎3[\s\S]*Rename the file/);
  first.press('F12', 'q');
  await first.exited;

  const terminal = await openDiff(box);
  await terminal.shows(/1002\n.*Comment.*\n.*Why this\?.*\n.*--and \$\(that\)/);
  terminal.press('C', 'Down', 'Down', 'Enter');
  await terminal.shows(cursorOn('1007'));
  terminal.press('q');
  await terminal.shows(/round 1 of 2[\s\S]*3 comments not sent/);
  terminal.press('s');
  await terminal.shows('With your 3 comments');
  terminal.press('Nearly', 'Enter');
  await expect
    .poll(() => box.prompts('task-001')[1])
    .toContain(
      'Nearly\n\na.txt\nRename the file\n\na.txt:2\n> 1002\nWhy this?\n--and $(that)\n\na.txt:7\n> 1007\nToo big',
    );
  expect(await box.json('comments', '1')).toEqual([]);
});

test('comments outlast a refused sending and a newer commit, and merging asks about them', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed({ 'src/a.txt': 'two\n' });
  const terminal = await openDiff(box);
  await comment(terminal, 'one', 'Keep this');
  await comment(terminal, 'two', 'Not that');
  const written = box.tip(task.branch).slice(0, 10);
  await box.crew('reply', '1', 'Again');
  await box.pass(task, { 'src/a.txt': 'three\n' });
  terminal.press('s', 'Enter');
  await terminal.shows('has changed since you looked');
  expect(await box.crew('comments', '1')).toContain(`src/a.txt:1 (removed), as of commit ${written}\n> one\nKeep this`);

  const later = await openDiff(box);
  await later.shows(/src\/a\.txt:1: two.*\n.*Not that[\s\S]*\+ three/);
  later.press('q', 'a');
  await later.shows('The worker has not had your 2 comments');
  later.press('y');
  await later.shows('Task 001: done, merged');
  expect(await box.crew('card', '1')).toContain('src/a.txt:1  Not that');
});

test('after a new round only what is new shows, without what the base brought', async () => {
  const box = new TaskSandbox({}, { 'src/a.txt': numbered(60) });
  const task = await box.reviewed({ 'src/a.txt': numbered(60, { 5: 'round one' }) });
  const first = await openDiff(box);
  await first.shows('+ round one');
  first.press('w');
  await first.shows('no earlier look');
  first.press('s', 'More', 'Enter');
  await first.shows('Task 001: building');
  box.commit({ 'src/a.txt': numbered(60, { 30: 'from the base' }), 'src/b.txt': 'from the base\n' });
  box.git('-C', task.dir, 'merge', '--quiet', '--no-edit', 'main');
  await box.pass(task, { 'src/a.txt': numbered(60, { 5: 'round one', 30: 'from the base', 55: 'round two' }) });

  const terminal = await openDiff(box);
  await terminal.shows(/since your last look[\s\S]*\+ round two/);
  expect(terminal.text).not.toMatch(/round one|from the base/);
  await goTo(terminal, 'round two');
  terminal.press('w');
  await terminal.shows('+ round one');
  await terminal.shows(cursorOn('round two'));
  expect(terminal.text).not.toContain('from the base');
  expect((await box.crew('diff', '1', '--new')).match(/^[+-]\w.*/gm)).toEqual(['-line 55', '+round two']);
});

test('a round that changed nothing says so', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.reviewed();
  await box.crew('diff', '1');
  box.git('-C', dir, 'commit', '--quiet', '--allow-empty', '--message', 'chore: nothing');
  const terminal = await openDiff(box);
  await terminal.shows('Nothing is new since your last look');
  terminal.press('jG]ce/w');
  await terminal.shows('+ two');
});

test("a look is the person's alone, leaves the task as it is, and survives a rebase with a conflict", async () => {
  const box = new TaskSandbox({}, { 'src/a.txt': numbered(20) });
  const { dir } = await box.started();
  const changes = async () => (await box.crew('diff', '1', '--new')).match(/^[+-]\w.*/gm);
  box.commit({ 'src/a.txt': numbered(20, { 1: 'early' }) }, dir);
  const { seen } = await box.json('card', '1');
  expect((await box.run(['diff', '1'], { env: { CLAUDECODE: '1' } })).stdout).toContain('+early');
  box.commit({ 'src/a.txt': numbered(20, { 1: 'early', 15: 'mine' }) }, dir);
  expect(await changes()).toEqual(['-line 1', '+early', '-line 15', '+mine']);
  expect((await box.json('card', '1')).seen).toBe(seen);

  box.commit({ 'src/a.txt': numbered(20, { 15: 'theirs' }), 'src/b.txt': 'theirs\n' });
  box.git('-C', dir, 'reset', '--quiet', '--hard', 'main');
  box.commit({ 'src/a.txt': numbered(20, { 1: 'early', 15: 'both' }) }, dir);
  expect(await changes()).toEqual(['-mine', '-theirs', '+both']);
  expect(await changes()).toEqual(['-mine', '-theirs', '+both']);
});

test('a comment being written is saved when the person goes to a member or to another crew', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.reviewed({ 'src/a.txt': 'two\n' });
  await (await neighbourOf(box, 'api')).agent('bob');
  await box.agent('ada');
  const terminal = await openDiff(box);
  await goTo(terminal, 'two');
  terminal.press('c', 'Half a thought', 'F1');
  await terminal.shows('Saved your comment on src/a.txt:1');
  box.commit({ 'src/a.txt': 'three\n' }, dir);
  await showDiff(terminal);
  await terminal.shows('Half a thought');
  await goTo(terminal, 'three');
  terminal.press('c', 'And another', 'F12', 'Tab');
  await terminal.shows('Enter switch');
  terminal.press('Enter');
  await terminal.shows('bob');
  expect((await box.json('comments', '1')).map(({ text }) => text)).toEqual(['Half a thought', 'And another']);
});

test('more context and the whole diff stay with the commit that was opened', async () => {
  const box = new TaskSandbox({}, { 'src/a.txt': numbered(60) });
  const task = await box.reviewed({ 'src/a.txt': numbered(60, { 5: 'round one' }) });
  await box.crew('diff', '1');
  box.commit({ 'src/a.txt': numbered(60, { 5: 'round one', 20: 'opened' }) }, task.dir);
  const opened = box.tip(task.branch);
  const terminal = await openDiff(box, { rows: 50 });
  await box.crew('reply', '1', 'Again');
  await box.pass(task, { 'src/a.txt': numbered(60, { 5: 'round one', 20: 'opened', 22: 'slipped in' }) });
  for (const [key, text] of [
    ['+', '10 lines of context'],
    ['w', '+ round one'],
    ['-', '3 lines of context'],
  ]) {
    terminal.press(key);
    await terminal.shows(text);
    expect(terminal.text).not.toContain('slipped in');
  }
  terminal.press('s', 'More', 'Enter');
  await terminal.shows('has changed since you looked');
  expect(JSON.parse(readFileSync(join(box.stateDir, 'reviews/001.json'), 'utf8')).looks[0]).toBe(opened);
});
