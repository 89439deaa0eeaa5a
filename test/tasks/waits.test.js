import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

test('a narrow card names every choice, and a slow merge shows its seconds to the end', async () => {
  const box = new TaskSandbox({ verify: 'while [ -e "$HOME/hold" ]; do sleep 0.05; done' });
  await box.reviewed();
  box.write('../home/hold', '');
  const terminal = box.open(['dashboard'], { cols: 50, rows: 24 });
  terminal.press('F12', 'b');
  await terminal.shows('◆ done');
  terminal.press('Enter');
  await terminal.shows(/a accept and merge[\s\S]*d drop +Esc leave it/);
  expect(terminal.text).toMatch(/Base {6}main has not moved.*\n│ {11}\S/);
  terminal.press('a');
  await terminal.shows(/Merging task 001… \d+ s/);
  rmSync(`${box.home}/hold`);
  await terminal.shows('done, merged');
});
