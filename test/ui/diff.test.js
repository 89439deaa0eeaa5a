import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cursorOn, goTo, numbered, openDiff, showDiff } from '../support/diffs.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

/** Three files, of which the first has two hunks. */
async function threeFiles() {
  const box = new TaskSandbox({}, { 'src/a.txt': numbered(200) });
  await box.reviewed({
    'src/a.txt': numbered(200, { 10: 'first Needle', 150: 'second needle' }),
    'src/long.txt': numbered(300, { 250: 'third needle' }),
    'src/z.ts': 'export const last = 42;\n',
  });
  return box;
}

test('files, hunks and matches are a key or a click away', async () => {
  const terminal = await openDiff(await threeFiles());
  await terminal.shows(/3 files \+303 −2[\s\S]*M a\.txt +\+2 −2[\s\S]*A long\.txt +\+300/);
  await terminal.shows(/ 10 +- line 10\n.* 10 \+ first Needle/);
  for (const [keys, text] of [
    ['}}', '@@ -147,7'],
    ['{', '@@ -7,7'],
    [']', 'A src/long.txt'],
    ['G', 'last = 42'],
    ['[[[', 'M src/a.txt'],
    ['/needle\r', 'first Needle'],
    ['nn', 'third needle'],
    ['n', 'first Needle'],
    ['N', 'third needle'],
  ]) {
    terminal.press(keys);
    await terminal.shows(cursorOn(text));
  }
  await terminal.shows('3/3  ? keys');
  const match = terminal.find('needle');
  expect([match.x - 1, match.x].map((x) => Boolean(terminal.cell(x, match.y).isInverse()))).toEqual([false, true]);
  terminal.press('/Needle', 'Enter');
  await terminal.shows('1/1  ? keys');
  terminal.press('/(nowhere', 'Enter');
  await terminal.shows('"(nowhere" is not in this diff');

  terminal.click(terminal.find('long.txt'));
  await terminal.shows(cursorOn('A src/long.txt'));
  terminal.click(terminal.find('+ line 12'));
  await terminal.shows(cursorOn('line 12$'));
  for (let turn = 0; turn < 10; turn++) terminal.mouse(65, { x: 60, y: 10 });
  await terminal.shows('+ line 50');
  terminal.press('g+');
  await terminal.shows(/ 20 +20 +line 20/);
});

test('at 50 columns the files are in a list, lines wrap, and the place outlasts a visit elsewhere', async () => {
  const box = new TaskSandbox();
  const words = Array.from({ length: 40 }, (_, at) => `w${at}日本語`);
  await box.reviewed({ 'src/a.txt': numbered(100), 'src/wide.txt': `${words.join('')}\n` });
  const terminal = await openDiff(box, { cols: 50, rows: 24 });
  terminal.press('f');
  await terminal.shows(/M src\/a\.txt +\+100 −1[\s\S]*A src\/wide\.txt +\+1/);
  terminal.press('wide', 'Enter');
  await terminal.shows(cursorOn('A src/wide.txt'));
  await terminal.lacks('╭');
  expect(terminal.text.replace(/\n +↪ \+ /g, '')).toContain(words.join(''));
  await goTo(terminal, 'line 60');
  await showDiff(terminal);
  await terminal.shows(cursorOn('line 60'));
});

test("every kind of change shows as text, whatever the person's git configuration says", async () => {
  const box = new TaskSandbox({}, { 'src/old.txt': numbered(20), 'src/run.sh': 'true\n', 'src/c.txt': 'x\n\ny\n' });
  const task = await box.started({ files: ['src/'] });
  for (const name of ['old.txt', 'a.txt', 'b.txt']) rmSync(join(task.dir, 'src', name));
  symlinkSync('run.sh', join(task.dir, 'src/b.txt'));
  chmodSync(join(task.dir, 'src/run.sh'), 0o755);
  await box.pass(task, {
    'src/c.txt': 'x\n\nz',
    'src/new.txt': numbered(20),
    'src/logo.png': '\0\x01',
    'src/nothing': '',
    'src/o"d\\d b/\n\x1b[2Jé.txt': 'a\tb\r\n\x1b]0;title\x07\x1b[2J\u202egone\x9b\n',
  });
  const attributes = box.write('../home/attributes', '* -diff\n');
  box.write(
    '../home/.gitconfig',
    `[diff]\nnoprefix=true\nexternal=false\nrenames=false\nsuppressBlankEmpty=true\n[color]\nui=always\n[core]\nattributesFile=${attributes}\n`,
  );
  const terminal = await openDiff(box, { rows: 60, env: { GIT_DIFF_OPTS: '-u0' } });
  for (const text of [
    /D src\/a\.txt ━+ −1/,
    /A src\/b\.txt .*\n.*symbolic link/,
    / 2 +2\n.* 3 +- y\n.* 3 \+ z\n.*No newline at end of file/,
    /A src\/logo\.png .*\n.*binary file/,
    /R src\/new\.txt .*\n.*renamed from src\/old\.txt/,
    /A src\/nothing .*\n.*empty file/,
    'A src/o"d\\d b/^J^[[2Jé.txt',
    '+ a   b^M',
    '+ ^[]0;title^G^[[2J<202e>gone<9b>',
    'mode 100644 → 100755',
  ])
    await terminal.shows(text);
  expect(terminal.raw).not.toContain('\x1b]0;title');
  expect(await box.crew('diff', '1')).toContain('+a\tb\r\n+^[]0;title^G^[[2J<202e>gone<9b>\n');
  expect((await box.json('diff', '1')).patch).toContain('\x1b]0;title\x07');
});

test('a huge diff stays off the card, and a line of a megabyte can be searched and read to its end', async () => {
  const box = new TaskSandbox();
  // The first word lies across two of the pieces that a long line is kept in.
  const line = `${'x'.repeat(499_997)}MIDDLE${'y'.repeat(550_000)} END`;
  await box.reviewed({ 'src/a.txt': numbered(100_000), 'src/min.js': `${line}\n` });
  expect(await box.json('card', '1', '--brief')).toMatchObject({ diff: '', size: { files: 2, added: 100_001 } });
  expect((await box.json('card', '1')).diff).toContain('+line 100000');
  const terminal = await openDiff(box);
  await goTo(terminal, 'line 99999');
  terminal.press('/MIDDLE', 'Enter');
  await terminal.shows(cursorOn('xMID'));
  terminal.press('G');
  await terminal.shows(cursorOn('END'));
});

test('a diff past the limit is refused, with the command that shows it', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started();
  box.commit({ 'src/a.txt': '\n'.repeat(2_000_001) }, dir);
  expect(await box.refused(['diff', '1'])).toMatch(/over 80 MiB or 2000000 lines\. See: git diff \w+ \w+/);
});

test("code has the terminal's own colours and its changed words marked, and under NO_COLOR only the marks", async () => {
  const box = new TaskSandbox({}, { 'src/a.ts': 'export const limit = 10;\n' });
  await box.reviewed({ 'src/a.ts': 'export const limit = 20;\n' });
  const cellAt = (terminal, text) => terminal.cell(terminal.find(text).x, terminal.find(text).y);
  const coloured = await openDiff(box);
  await expect.poll(() => cellAt(coloured, 'const limit = 20').getFgColor()).toBe(5);
  expect(cellAt(coloured, 'const limit = 10').getFgColor()).toBe(1);
  const bare = await openDiff(box, { env: { NO_COLOR: '1' } });
  await bare.shows(/- export const limit = 10;\n.*\+ export const limit = 20;/);
  expect(['limit = 20', '20;'].map((text) => Boolean(cellAt(bare, text).isUnderline()))).toEqual([false, true]);
  expect(bare.raw).not.toMatch(/\x1b\[[\d;]*;[39]\d(;4)?m/);
});
