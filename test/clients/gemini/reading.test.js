import { join } from 'node:path';
import { expect, test } from 'vitest';
import { geminiReadRule } from '../../../src/clients/gemini/reading.ts';
import { Sandbox } from '../../support/sandbox.js';

test('Gemini may not read what git ignores, unless its settings say so', async () => {
  const box = new Sandbox();
  box.write('.gitignore', '*.key\n');
  const read = (name, settings = {}) =>
    geminiReadRule({ cwd: box.repo, sharedDir: join(box.repo, '.crew') }, settings, [])(join(box.repo, name));
  expect(await read('a.key')).toBe('deny');
  expect(await read('a.txt')).toBeUndefined();
  expect(await read('a.key', { context: { fileFiltering: { respectGitIgnore: false } } })).toBeUndefined();
});
