import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFIG, TaskSandbox } from '../support/tasks.js';

/** Why the hook refuses a write, or undefined. */
async function objection(box, cwd, path, env) {
  const input = JSON.stringify({ cwd, tool_name: 'Write', tool_input: { file_path: path } });
  const { exitCode, stdout } = await box.run(['hook', 'scope'], { cwd, input, env });
  expect(exitCode).toBe(0);
  return stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason : undefined;
}

const strays = async (box) => JSON.parse((await box.run(['scope', '1', '--json'])).stdout).strays;

test.each([
  ['not committed', ''],
  ['ignored', '.claude/tasks/\n'],
])('scope holds when the spec is %s', async (_, ignored) => {
  const box = new TaskSandbox({}, { '.gitignore': ignored });
  const task = await box.started();
  expect(await objection(box, task.dir, 'src/a.txt')).toBeUndefined();
  expect(await objection(box, task.dir, 'src/b.txt')).toContain('outside the files of task 001');
  await box.pass(task, { 'src/a.txt': 'two\n' });
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
});

test('a worker cannot widen its files in either copy of its spec', async () => {
  const box = new TaskSandbox();
  const { dir, path } = await box.started();
  const wider = { '.claude/tasks/001-change-a.md': readFileSync(path, 'utf8').replace('src/a.txt', 'src/') };
  box.edit(wider);
  box.commit({ ...wider, 'src/b.txt': 'two\n' }, dir);
  expect(await objection(box, dir, 'src/b.txt')).toContain('outside the files');
  expect(await box.refused(['gate', '1'])).toContain("Outside the task's files: src/b.txt");
});

test('a write into the main checkout, through a symlink or on a detached HEAD is refused', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started({ files: ['src/'] });
  symlinkSync(join(box.repo, 'src'), join(dir, 'src/main'));
  symlinkSync('../unborn.txt', join(dir, 'src/link'));
  expect(await objection(box, dir, join(box.repo, 'src/a.txt'))).toContain('not on that branch');
  expect(await objection(box, dir, 'src/main/a.txt')).toContain('not on that branch');
  expect(await objection(box, dir, 'src/link')).toContain('unborn.txt is outside');
  expect(await objection(box, dir, 'src/../README.md')).toContain('README.md is outside');
  box.git('-C', dir, 'checkout', '--detach');
  expect(await objection(box, dir, 'src/a.txt')).toContain('not on that branch');
});

test('a broken configuration refuses the writes of a worker, and of nobody else', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started();
  box.write(CONFIG, '{');
  expect(await objection(box, dir, 'src/a.txt')).toContain('could not be checked');
  expect(await objection(box, box.repo, 'README.md')).toBeUndefined();
});

test('deleted, renamed and untracked files are all judged, and none is committed', async () => {
  const box = new TaskSandbox();
  const { dir, branch } = await box.started({ files: ['lib/'] });
  box.edit({ 'lib/keep.txt': '', 'né w.txt': '' }, dir);
  box.git('-C', dir, 'mv', 'src/a.txt', 'lib/a.txt');
  box.git('-C', dir, 'rm', 'README.md');
  expect(await strays(box)).toEqual(['README.md', 'né w.txt', 'src/a.txt']);
  expect(await box.refused(['done', '1'])).toContain('request-scope');
  expect(box.tip(branch)).toBe(box.tip());
});

test('an entry is a path, a folder, a prefix or a glob, and never means everything else', async () => {
  const box = new TaskSandbox();
  const files = ['app/[id]/page.tsx', 'docs/', 'test/a*', 'lib/**/*.{js,ts}', '!secret/*'];
  const { dir } = await box.started({ files });
  const inside = ['app/[id]/page.tsx', 'docs/x/y.md', 'test/ab/c.js', 'lib/x/y.ts'];
  const outside = ['app/i/page.tsx', 'docs2/y.md', 'lib/y.css', 'test/b.js'];
  box.edit(Object.fromEntries([...inside, ...outside].map((path) => [path, ''])), dir);
  expect(await strays(box)).toEqual(outside);
});

test('an entry that looks like a command or an option stays text', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.reviewed({ 'a.ts$(touch x)': 'a\n', '--output=x': 'b\n' });
  await box.crew('collisions', '1');
  expect(await box.json('card', '1')).toMatchObject({ changed: ['--output=x', 'a.ts$(touch x)'] });
  expect(existsSync(join(dir, 'x'))).toBe(false);
  await box.crew('close', '1', '--yes');
  expect([box.read('--output=x'), existsSync(join(box.repo, 'x'))]).toEqual(['b\n', false]);
});

test('only the person answers a request for more files', async () => {
  const box = new TaskSandbox({ scopeRequests: 'ask' });
  const { dir } = await box.started();
  const worker = { cwd: dir, env: { CREW_AGENT: 'flint' } };
  expect(await box.run(['request-scope', 'src/b.txt', '--why', 'It calls a'], worker)).toMatchObject({ exitCode: 0 });
  expect(await box.task('001')).toMatchObject({ waitsFor: 'answer', note: 'It calls a' });
  expect(await box.refused(['reply', '1', '--grant'], worker)).toContain('Only the person');
  await box.crew('reply', '1', '--grant');
  expect(await objection(box, dir, 'src/b.txt')).toBeUndefined();
});

test('too many comments earn a warning, not a failure', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started({ files: ['src/'] });
  box.commit({ 'src/a.js': '// One\nrun();\n' }, dir);
  box.edit({ 'src/b.js': '// Two\n// Three\n' }, dir);
  expect((await box.json('scope', '1')).warning).toContain('75%');
});

test("collisions lists other branches' commits on the task's files", async () => {
  const box = new TaskSandbox();
  await box.draft();
  box.git('switch', '--create', 'rival');
  box.commit({ 'src/a.txt': 'two\n', 'src/b.txt': 'two\n' });
  box.git('switch', 'main');
  expect(await box.json('collisions', '1')).toMatchObject([{ branch: 'rival', path: 'src/a.txt' }]);
});

test('the scope hook reaches a worktree although git ignores its file', async () => {
  const box = new TaskSandbox({}, { '.gitignore': '.claude/*\n' });
  await box.crew('init', '--yes');
  await box.started();
  expect(box.read('../atlas-001/.claude/settings.json')).toContain('crew hook scope');
});
