import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkConfig } from '../../src/project/config/config.ts';
import { findProject } from '../../src/project/project.ts';
import { installLocalHooks } from '../../src/setup/git-hooks.ts';
import { commitFaults } from '../../src/tasks/commits/convention.ts';
import { TaskSandbox } from '../support/tasks.js';

const { config } = checkConfig({ commit: { banned: ['Secret'] }, scopes: { extra: ['player'] } });

test.each([
  'feat(player): add a banner',
  'fix!: handle URLs\n\nOne.\nTwo.\n',
  'fix: handle URLs\r\n# A comment\r\n\r\nOne.\r\n',
  '\ufefffix: handle URLs',
  "Merge branch 'main'",
  'Revert "feat: add a banner"',
  'Reapply "feat: add a banner"',
  'fixup! feat: add a banner',
  'amend! feat: add a banner',
])('%j is accepted', (message) => {
  expect(commitFaults(message, config, '.')).toEqual([]);
});

test.each([
  ['Add a banner', 'type(scope): summary'],
  ['wip: add a banner', 'the type must be'],
  ['feat(server): add a banner', 'one of player'],
  ['feat: added a banner', 'imperative'],
  ['feat: Add a banner', 'lower case'],
  ['feat: add a banner.', 'full stop'],
  [`feat: ${'a'.repeat(67)}`, 'over 72'],
  ['feat: add a banner\nAt once', 'blank line'],
  ['feat: add a banner\n\n1\n2\n3\n4\n5', 'has 5 lines'],
  ['Merge the secret', 'banned'],
])('%j is refused', (message, fault) => {
  expect(commitFaults(message, config, '.')).toEqual([expect.stringContaining(fault)]);
});

function hooked(settings) {
  const box = new TaskSandbox(settings);
  installLocalHooks(findProject(box.repo, box.env));
  return box;
}

test('git commit -v is accepted, whatever its diff holds', () => {
  const box = hooked({ commit: { banned: ['secret'] } });
  box.edit({ 'src/a.txt': 'secret\n'.repeat(9) });
  box.git('-c', 'core.editor=touch', 'commit', '--all', '--verbose', '--edit', '--message', 'fix: change a');
  expect(box.git('log', '-1', '--format=%s')).toBe('fix: change a');
});

test('the hooks run in a worktree too', async () => {
  const box = hooked();
  const { dir } = await box.started();
  for (const checkout of [box.repo, dir])
    expect(() => box.git('-C', checkout, 'commit', '--allow-empty', '--message', 'Bad')).toThrow('the convention');
});

test("crew's own commits keep a convention that needs a scope", async () => {
  const box = hooked({ commit: { requireScope: true }, scopes: { extra: ['docs', 'src'] } });
  await box.reviewed();
  await box.crew('close', '1', '--yes');
  expect(box.git('log', '-1', '--format=%s')).toBe('feat(src): change a');
});

test('a task merges and is undone with the hooks on', async () => {
  const box = hooked();
  await box.reviewed();
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
  expect(await box.json('undo', '1', '--yes')).toMatchObject({ merged: false });
});

test('pre-commit gives a tool the files that are being committed', async () => {
  const box = hooked({ preCommit: [{ tool: 'grep', args: ['good'], extensions: ['.txt'], fix: 'write good' }] });
  box.edit({ 'src/a.txt': 'bad\n' });
  expect(() => box.git('commit', '--all', '--message', 'fix: change a')).toThrow('Try: write good');
  box.commit({ 'README.md': 'bad\n' });
  box.commit({ 'src/a.txt': 'good\n' });
  expect(box.git('rev-list', '--count', 'main')).toBe('3');
});

test('the hooks find crew when it is not on PATH', async () => {
  const box = new TaskSandbox();
  await box.crew('init', '--only', 'hooks');
  rmSync(join(box.bin, 'crew'));
  expect(() => box.git('commit', '--allow-empty', '--message', 'Bad')).toThrow('the convention');
});

test('a repository with no configuration takes any message', async () => {
  const box = new TaskSandbox();
  box.git('rm', '-r', '.claude');
  expect(await box.run(['commit-msg', box.write('message', 'Anything.')])).toMatchObject({ exitCode: 0, stderr: '' });
});
