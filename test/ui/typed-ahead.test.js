import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

/** ada has a dialog open, and a shell is in the first slot. */
async function asking() {
  const box = new Sandbox();
  await box.shell();
  const ada = await box.agent('ada');
  await box.send('ada', 'please ASK');
  await box.crew('wait', 'ada', '--state', 'blocked');
  return { box, ada };
}

test('keys that follow a jump to a pane do not answer its dialog', async () => {
  const { box, ada } = await asking();
  const terminal = box.open();
  await terminal.shows('sh>');
  const jumps = [
    ['F12', 'i', 'Enter'],
    ['F12', 'n'],
    ['F2'],
    ['F12', '2'],
    ['F12', 'Down'],
    ['F2', 'F12', 'i', 'Enter'],
  ];
  for (const jump of jumps) {
    terminal.press(...jump, 'a', 'Enter', 'y');
    await terminal.shows('Keys are kept from ada');
    terminal.press('F1');
    await terminal.lacks('Keys are kept');
  }
  terminal.click(terminal.find('F2 '));
  terminal.press('y');
  await terminal.shows('Keys are kept from ada');
  terminal.press('Esc', 'n');
  await expect.poll(ada.dialogInput).toEqual(['n']);

  terminal.press('F1', 'F12', 'i', 'Enter');
  await terminal.reads('asks: approve Bash');
  terminal.press('y');
  await expect.poll(ada.dialogInput).toEqual(['n', 'y']);
});

test('nor do keys that follow the command that opens it', async () => {
  const { box, ada } = await asking();
  const terminal = box.open(['attach', 'ada']);
  terminal.press('Enter', 'y');
  await terminal.shows('Keys are kept from ada');
  expect(ada.dialogInput()).toEqual([]);
});

test('a client that is starting gets the text that was typed ahead, and not the Enter', async () => {
  const box = new Sandbox();
  await box.shell();
  box.write('../bin/codex', '#!/bin/sh\necho loading; while read line; do echo "took $line"; done\n', { mode: 0o755 });
  await box.crew('summon', 'ada');
  await box.crew('wait', 'ada', '--text', 'loading');
  const terminal = box.open();
  await terminal.shows('sh>');
  terminal.press('F2', 'one', 'Enter', 'two');
  await terminal.shows(/onetwo[\s\S]*that Enter was dropped/);
});
