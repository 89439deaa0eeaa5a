import { expect, test, vi } from 'vitest';
import { cursorOn, goTo, numbered, openDiff, showDiff } from '../support/diffs.js';
import { TaskSandbox } from '../support/tasks.js';
import { neighbourOf } from '../support/two-crews.js';

vi.setConfig({ testTimeout: 60_000 });

const ODD = 'src/$(touch x) it.txt';

async function atLine80(env) {
  const box = new TaskSandbox();
  const task = await box.reviewed({ [ODD]: numbered(100) }, { files: ['src/'] });
  const waits = 'printf "[%s]\\n" "$@"; read _';
  for (const name of ['edit', 'code']) box.write(`../bin/${name}`, `#!/bin/sh\n${waits}\n`, { mode: 0o755 });
  const terminal = await openDiff(box, { env });
  await goTo(terminal, 'line 80');
  await terminal.lacks('n N match');
  const before = terminal.text;
  const isBack = async () => {
    await expect.poll(() => terminal.text).toBe(before);
    await expect.poll(() => box.json('list')).toEqual([]);
  };
  return { box, task, terminal, isBack };
}

test.each([
  ['edit', (path) => `\\[\\+80\\].*\n.*\\[${path}\\]`],
  ['code --wait', (path) => `\\[--wait\\].*\n.*\\[--goto\\].*\n.*\\[${path}:80\\]`],
])('the editor %s opens at the line, and the diff comes back as it was', async (editor, expected) => {
  const { task, terminal, isBack } = await atLine80({ EDITOR: editor });
  terminal.press('e');
  await terminal.shows(new RegExp(expected(`${task.dir}/${ODD}`.replace(/[$()]/g, '\\$&'))));
  terminal.press('Enter');
  await isBack();
});

test('the difftool gets the file, and the shell is in the worktree', async () => {
  const { box, task, terminal, isBack } = await atLine80();
  box.link('sed', 'basename', 'uname');
  box.git('config', 'diff.tool', 'mine');
  box.git('config', 'difftool.mine.cmd', 'edit "$MERGED" "$(tail -n 1 "$REMOTE")"');
  terminal.press('t');
  await terminal.shows(`[${ODD}]`);
  await terminal.shows('[line 100]');
  terminal.press('Enter');
  await isBack();
  terminal.press('!');
  await terminal.shows('sh>');
  terminal.press('echo "in $PWD"', 'Enter');
  await terminal.shows(`in ${task.dir}`);
  terminal.press('exit 3', 'Enter');
  await isBack();
});

test('a shell that was left open is found again, and still ends at the diff', async () => {
  const { terminal, isBack } = await atLine80();
  terminal.press('!');
  await terminal.shows('sh>');
  await showDiff(terminal);
  terminal.press('!');
  await terminal.shows('shell-001 was still open');
  terminal.press('exit', 'Enter');
  await isBack();
});

test('an editor that cannot start is reported on the diff', async () => {
  const { terminal } = await atLine80({ EDITOR: 'no-such-editor' });
  terminal.press('e');
  await terminal.shows(/exit code 127.*no-such-editor/);
  await terminal.shows(cursorOn('line 80'));
});

test('an editor that outlasts a visit to another crew still takes its pane with it', async () => {
  const { box, terminal } = await atLine80({ EDITOR: 'edit' });
  await (await neighbourOf(box, 'api')).agent('bob');
  terminal.press('e');
  await terminal.shows('[+80]');
  for (const text of ['bob ·', '[+80]']) {
    terminal.press('F12', 'Tab');
    await terminal.shows('Enter switch');
    terminal.press('Enter');
    await terminal.lacks('Enter switch');
    await terminal.shows(text);
  }
  terminal.press('Enter');
  await expect.poll(() => box.json('list')).toEqual([]);
});

test('a shell that ends after its task was merged does not bring the diff back', async () => {
  const { box, terminal } = await atLine80();
  terminal.press('!');
  await terminal.shows('sh>');
  terminal.press('cd /', 'Enter', 'F12', 'b');
  await box.crew('close', '1', '--yes');
  await terminal.shows(/001 .* merged/);
  terminal.press('Esc', 'exit', 'Enter');
  await expect.poll(() => box.json('list')).toEqual([]);
  await terminal.lacks('shell-001');
  expect(terminal.text).not.toContain('line 80');
});

test("Ctrl+C at the difftool's prompt is no failure", async () => {
  const { box, terminal, isBack } = await atLine80();
  box.link('sed', 'basename', 'uname');
  box.git('config', 'diff.tool', 'mine');
  box.git('config', 'difftool.mine.cmd', 'true');
  terminal.press('T');
  await terminal.shows('[Y/n]');
  terminal.press('\x03');
  await isBack();
  expect(terminal.raw).not.toContain('ended with');
});
