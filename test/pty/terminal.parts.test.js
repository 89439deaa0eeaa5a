import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

test('vim edits a file and less scrolls by wheel, and the shell is as it was afterwards', async () => {
  const box = new Sandbox().link('vim', 'less');
  await box.shell();
  const terminal = box.open();
  terminal.press('seq -f "row %g." 200 > rows; vim --clean notes\r');
  await terminal.shows('"notes" [New]');
  terminal.press('ihéllo 日本', 'Esc');
  await terminal.shows('héllo 日本');
  terminal.press(':wq\r');
  await terminal.shows(/vim --clean notes\n.*sh>/);
  expect(box.read('notes')).toBe('héllo 日本\n');
  terminal.press('less rows\r');
  await terminal.shows('row 28.');
  terminal.mouse(65, { x: 60, y: 10 });
  await terminal.shows('row 31.');
  terminal.press('q');
  await terminal.lacks('row 31.');
});
