import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { goTo, openDiff } from '../support/diffs.js';
import { build, Staffed, until } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

test('a narrow card names every choice, and a slow merge shows its seconds to the end', async () => {
  const box = new TaskSandbox({ verify: 'while [ -e "$HOME/hold" ]; do sleep 0.05; done' });
  await box.reviewed();
  box.write('../home/hold', '');
  const terminal = box.open(['dashboard'], { cols: 50, rows: 24 });
  terminal.press('F12', 'b');
  await terminal.shows('◆ done');
  terminal.press('Enter');
  await terminal.shows(/a merge +s send back +d drop[\s\S]*Esc leave it/);
  expect(terminal.text).toMatch(/Base {6}main has not moved.*\n│ {11}\S/);
  terminal.press('a');
  await terminal.shows(/Merging task 001… \d+ s/);
  rmSync(`${box.home}/hold`);
  await terminal.shows('done, merged');
});

test('the sidebar says that a task is at the gate', async () => {
  const box = await new Staffed({ turns: { 'task-001': [build('a.txt')] }, config: { verify: until('go') } }).start();
  await box.open().shows(/001 Job 001 +gating/);
  box.write('../go', '');
  await box.reaches('001', { status: 'review' });
});

test('a comment under a rebound key is saved when the terminal closes on a crew with no member', async () => {
  const box = new TaskSandbox();
  box.settings({ keys: { diffComment: 'i' } });
  await box.reviewed();
  const terminal = await openDiff(box);
  await goTo(terminal, 'two');
  await terminal.shows('i comment');
  terminal.press('c', 'i', 'Half a thought');
  await terminal.shows('│ Half a thought');
  terminal.pty.kill('SIGHUP');
  await expect.poll(() => box.json('comments', '1')).toMatchObject([{ text: 'Half a thought' }]);
});
