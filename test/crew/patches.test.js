import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const CHANGES = {
  'plain lines': ['a\n', 'b\n'],
  'Windows line ends': ['a\r\nb\r\n', 'a\r\nc\r\n'],
  'a blank last line': ['a\n\n', 'b\n\n'],
  'spaces at its end': ['a\n', 'b  \n'],
  'a form feed and colours': ['a\n', '\f\x1b[1mb\n'],
  "a message's header": ['a\n', '[crew 1 from ada] b\n'],
  'more than can be typed': ['a\n', 'all work and no play\n'.repeat(2000)],
};

test('a patch that is mailed applies, whatever its lines hold', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  for (const [name, [before, after]] of Object.entries(CHANGES)) {
    box.write('file', before);
    box.git('add', 'file');
    box.write('file', after);
    box.git('diff', '--output=../sent.patch');
    await box.run(['message', 'ada', '-', '--wait'], { input: box.read('../sent.patch') });
    box.git('checkout', 'file');
    const prompt = ada.prompts().at(-1);
    const path = /\/\S+mail-board[^\s)]+/.exec(prompt)?.[0];
    expect(Boolean(path), name).toBe(name !== 'plain lines');
    box.git('apply', box.write('../got.patch', path ? readFileSync(path) : prompt));
    expect(box.read('file'), name).toBe(after);
  }
});

test('a patch that is not UTF-8 is refused', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const input = Buffer.from('--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+caf\xe9\n', 'latin1');
  expect(await box.run(['message', 'ada', '-'], { input })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('send it with --file'),
  });
  expect(ada.prompts()).toEqual([]);
});
