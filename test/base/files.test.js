import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

test("a record that is a link into the person's dotfiles stays one, and its file keeps its mode", async () => {
  const box = new Sandbox();
  box.settings({});
  box.write('dotfiles/workflow.md', 'Old\n');
  const [real, link] = [join(box.repo, 'dotfiles/workflow.md'), join(box.home, '.config/crew/workflow.md')];
  chmodSync(real, 0o660);
  symlinkSync(real, link);
  expect((await box.run(['workflow', 'edit'], { input: 'New\n' })).exitCode).toBe(0);
  expect([lstatSync(link).isSymbolicLink(), readFileSync(real, 'utf8')]).toEqual([true, 'New\n']);
  expect(statSync(real).mode & 0o777).toBe(0o660);
});
