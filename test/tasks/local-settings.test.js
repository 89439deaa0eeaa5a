import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const SETTINGS = '.claude/settings.json';
const LOCAL = [
  ...[SETTINGS, 'CLAUDE.local.md', 'src/CLAUDE.local.md', '.claude/hooks/guard.sh', '.mcp.json', 'opencode.json'],
  ...['.geminiignore', '.gemini/settings.json', '.codex/config.toml', '.pi/extensions/a [1].js'],
];
const textIn = ({ dir }, path) => readFileSync(join(dir, path), 'utf8');

test.each([
  ['untracked', ''],
  ['ignored', '.*\n*.md\nopencode.json\n'],
])("a worktree gets the clients' %s settings, which neither stray, land nor are saved", async (_, ignored) => {
  const box = new TaskSandbox({}, { '.gitignore': `node_modules\n${ignored}` });
  box.write('../home/.config/git/ignore', '*.swp\n');
  for (const path of [...LOCAL, 'node_modules/a/CLAUDE.md', 'notes.txt']) box.write(path, '{}');
  const config = box.read('.git/config');
  const task = await box.started();
  for (const path of LOCAL) expect(textIn(task, path)).toBe('{}');
  for (const path of ['node_modules', 'notes.txt']) expect(existsSync(join(task.dir, path))).toBe(false);
  expect(box.git('status', '--porcelain').includes('opencode.json')).toBe(!ignored);

  box.edit({ 'src/a.txt': 'two\n', 'a.swp': '' }, task.dir);
  box.git('-C', task.dir, 'add', '--all');
  box.git('-C', task.dir, 'commit', '--quiet', '--message=All');
  rmSync(join(task.dir, 'a.swp'));
  await box.pass(task, {});
  box.write(SETTINGS, '{"later":true}');
  expect(await box.crew('close', '1', '--yes')).not.toContain('saved');
  expect(box.git('show', '--name-only', '--format=', 'main')).toBe('src/a.txt');
  expect(box.read('.git/config')).toBe(config);
});

test('before a review the copies are brought up to date, and one that was edited is kept', async () => {
  const box = new TaskSandbox();
  for (const path of [SETTINGS, 'opencode.json', '.mcp.json']) box.write(path, '{}');
  box.git('add', 'opencode.json');
  const task = await box.started();
  box.write(SETTINGS, '{"later":true}');
  rmSync(join(task.dir, 'opencode.json'));
  await box.pass(task, { 'src/a.txt': 'two\n', '.mcp.json': 'edited' });
  expect([SETTINGS, 'opencode.json', '.mcp.json'].map((path) => textIn(task, path))).toEqual([
    '{"later":true}',
    '{}',
    'edited',
  ]);
  expect(await box.crew('drop', '1', '--yes')).toContain('ignored files are saved');
});

test('a copy is not in the way of the base once the person has committed the file', async () => {
  const box = new TaskSandbox();
  box.write(SETTINGS, '{}');
  const task = await box.reviewed();
  box.commit({ [SETTINGS]: '{"committed":true}', 'src/a.txt': 'three\n' });
  await box.refused(['close', '1', '--yes']);
  expect(textIn(task, 'src/a.txt')).toContain('<<<<<<<');
  expect(textIn(task, SETTINGS)).toBe('{"committed":true}');
  await box.pass(task, { 'src/a.txt': 'four\n' });
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
});

test('a file that .gitignore insists on showing is not copied, and so cannot land', async () => {
  const box = new TaskSandbox({}, { '.gitignore': `!${SETTINGS}\n` });
  box.write(SETTINGS, '{}');
  expect(existsSync(join((await box.reviewed()).dir, SETTINGS))).toBe(false);
});
