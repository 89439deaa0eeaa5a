import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

const CLOSE = ['close', '1', '--yes'];
const UNDO = ['undo', '1', '--yes'];

test("the person's edits to other files, staged or not, outlive a merge and an undo", async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  box.edit({ 'src/b.txt': 'staged\n', 'README.md': 'edited\n', 'notes.txt': 'untracked\n' });
  box.git('add', 'src/b.txt');
  const before = box.git('status', '--short');
  await box.crew(...CLOSE);
  expect(box.git('show', 'main:src/b.txt')).toBe('one');
  await box.crew(...UNDO);
  expect(box.git('status', '--short')).toBe(before);
});

test.each([
  ['an edit', 'src/a.txt', ''],
  ['an untracked file', 'new.txt', ''],
  ['an ignored file', '.env', '.env\n'],
])('%s in the way is neither overwritten nor stashed', async (_, path, ignored) => {
  const box = new TaskSandbox({}, { '.gitignore': ignored });
  box.git('config', 'merge.autoStash', 'true');
  const task = await box.started({ files: [path] });
  box.commit({ [path]: 'theirs\n' }, task.dir);
  await box.pass(task, {});
  box.write(path, 'mine\n');
  const before = box.tip();
  expect(await box.refused(CLOSE)).toContain(path);
  expect([box.tip(), box.read(path), box.git('stash', 'list')]).toEqual([before, 'mine\n', '']);
  rmSync(join(box.repo, path));
  await box.crew(...CLOSE);
  expect(box.read(path)).toBe('theirs\n');
});

test.each([
  ['branch.main.mergeOptions', '--squash'],
  ['branch.main.mergeOptions', '--no-ff'],
  ['merge.ff', 'false'],
  ['merge.ff', 'only'],
])('%s = %s changes nothing about a merge or an undo', async (key, value) => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  const before = box.tip();
  box.git('config', key, value);
  expect(await box.json(...CLOSE)).toMatchObject({ merged: true });
  expect([box.tip('main^@'), box.tip('main^{tree}')]).toEqual([before, box.tip(`${task.branch}^{tree}`)]);
  expect(await box.json(...UNDO)).toMatchObject({ merged: false });
  expect(box.git('status', '--short', '--untracked-files=no')).toBe('');
});

test('a base that is not checked out is moved, and the checkout is left alone', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  box.git('switch', '--create', 'other');
  await box.crew(...CLOSE);
  expect([box.git('show', 'main:src/a.txt'), box.read('src/a.txt')]).toEqual(['two', 'one\n']);
});

test('nothing lands on a base that is being rebased, where an abort would lose it', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  box.commit({ 'README.md': 'Later\n' });
  box.git('-c', 'sequence.editor=echo break >>', 'rebase', '--interactive', 'HEAD^');
  expect(await box.refused(CLOSE)).toContain('being rebased');
  box.git('rebase', '--abort');
  expect(await box.json(...CLOSE)).toMatchObject({ merged: true });
});

test('two changes that break each other do not land, and the worker gets the failure', async () => {
  const box = new TaskSandbox({ verify: '! grep -q two src/a.txt || ! grep two src/b.txt' });
  box.git('config', 'merge.ff', 'only');
  const task = await box.reviewed();
  box.commit({ 'src/b.txt': 'two\n' });
  const before = box.tip();
  expect(await box.json('card', '1')).toMatchObject({ hasBaseMoved: true });
  expect(await box.refused(CLOSE)).toContain('fails the gate');
  expect(box.tip()).toBe(before);
  expect(await box.refused(['done', '1'])).toContain('exit code 1');
  await box.pass(task, { 'src/a.txt': 'three\n' });
  await box.crew(...CLOSE);
  expect([box.read('src/a.txt'), box.read('src/b.txt')]).toEqual(['three\n', 'two\n']);
});

test('a conflict goes back to the worker, and its markers cannot be handed over', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  box.commit({ 'src/a.txt': 'theirs\n', 'README.md': 'Heading\n=======\n' });
  expect(await box.refused(CLOSE)).toContain('conflicts with main in src/a.txt');
  expect(await box.refused(['done', '1'])).toContain('Conflict markers');
  box.git('-C', task.dir, 'add', '--all');
  expect(await box.refused(['done', '1'])).toContain('Conflict markers');
  await box.pass(task, { 'src/a.txt': 'both\n' });
  await box.crew(...CLOSE);
  expect([box.read('src/a.txt'), box.read('README.md')]).toEqual(['both\n', 'Heading\n=======\n']);
});

test('worktrees in a folder behind a link get their included files, and none is left over', async () => {
  const included = { '.gitignore': '.env\n', '.worktreeinclude': '.env\n' };
  const box = new TaskSandbox({ worktreeDir: '../link', verify: 'cat .env' }, included);
  box.write('.env', 'KEY');
  box.write('../real/keep', '');
  symlinkSync('real', join(box.base, 'link'));
  await box.reviewed();
  await box.crew(...CLOSE);
  expect(readdirSync(join(box.base, 'real'))).toEqual(['keep']);
});

test("a worker's notes in its task file do not keep the base out of its worktree", async () => {
  const box = new TaskSandbox();
  const spec = '.claude/tasks/001-a.md';
  const text = '---\nstatus: approved\nfiles: src/a.txt\n---\n# A\n';
  box.commit({ [spec]: text });
  await box.crew('approve', '1', '--yes');
  const [{ worktree: dir }] = await box.json('run', '1', '--no-agent');
  await box.pass({ id: '1', dir }, { 'src/a.txt': 'two\n', [spec]: `${text}## Notes\nMine.\n` });
  box.commit({ 'src/a.txt': 'theirs\n', [spec]: box.read(spec) });
  await box.refused(CLOSE);
  expect(readFileSync(join(dir, 'src/a.txt'), 'utf8')).toContain('<<<<<<<');
  expect(readFileSync(join(dir, spec), 'utf8')).toContain('Mine.');
  await box.pass({ id: '1', dir }, { 'src/a.txt': 'both\n' });
  await box.crew(...CLOSE);
  expect(box.git('diff', '--name-only', 'main^', 'main')).toBe('src/a.txt');
});

test('a rename on the base does not carry an edit out of scope', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  box.git('mv', 'src/a.txt', 'moved.txt');
  box.git('commit', '--message', 'chore: move');
  expect(await box.refused(CLOSE)).toContain('moved.txt, outside its files');
});

test('tasks that are closed at once all land, and their bookkeeping does not', async () => {
  const box = new TaskSandbox();
  const names = ['p', 'q', 'r'];
  for (const name of names) {
    const task = await box.started({ title: name, files: [name] });
    box.commit({ [name]: name, '.claude/tasks/BOARD.md': name, '.claude/crew/log.jsonl': name }, task.dir);
    await box.pass(task, {});
  }
  const start = box.tip();
  await Promise.all(names.map((name) => box.crew('close', name, '--yes')));
  expect(box.git('diff', '--name-only', start, 'main').split('\n')).toEqual(names);
});

test('a task that the person merged by hand is closed without a second merge', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  box.git('merge', '--no-ff', '--no-edit', task.branch);
  box.commit({ 'README.md': 'Later\n' });
  const before = box.tip();
  expect(await box.json(...CLOSE)).toMatchObject({ merged: true });
  expect(box.tip()).toBe(before);
  await box.crew(...UNDO);
  expect([box.read('src/a.txt'), box.read('README.md')]).toEqual(['one\n', 'Later\n']);
});

test.each([
  ['builds on it', { 'src/a.txt': 'three\n' }, 'later work builds on it'],
  ['needs it', { 'check.sh': 'grep two src/a.txt\n' }, 'fails the gate'],
])('a task is not undone when later work %s', async (_, later, cause) => {
  const box = new TaskSandbox({ verify: 'sh check.sh' }, { 'check.sh': '' });
  await box.reviewed();
  await box.crew(...CLOSE);
  box.commit(later);
  const before = box.tip();
  expect(await box.refused(UNDO)).toContain(cause);
  expect(box.tip()).toBe(before);
  expect(await box.task('001')).toMatchObject({ merged: true });
});

test('a worktree that happens to be called landing is not touched', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  const { cwd: dir } = await box.json('summon', 'landing', '--worktree', '--client', 'shell');
  await box.crew('release', 'landing');
  box.edit({ 'work.txt': 'mine\n' }, dir);
  await box.crew(...CLOSE);
  expect(existsSync(join(dir, 'work.txt'))).toBe(true);
});

test('dropping a task saves its edits, staged work, untracked files and loose commits under a ref', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started();
  box.git('-C', dir, 'checkout', '--detach');
  box.commit({ 'loose.txt': 'loose\n' }, dir);
  box.edit({ 'src/a.txt': 'staged\n' }, dir);
  box.git('-C', dir, 'add', '--all');
  box.edit({ 'src/a.txt': 'edited\n', 'new.txt': 'new\n' }, dir);
  const [ref] = /refs\/crew\/saved\/[\d-]+/.exec(await box.crew('drop', '1', '--yes'));
  const saved = [':loose.txt', ':src/a.txt', ':new.txt', '^:src/a.txt'].map((path) => box.git('show', ref + path));
  expect(saved).toEqual(['loose', 'edited', 'new', 'staged']);
  expect(existsSync(dir)).toBe(false);
});

test("a worker's notes are saved too when its worktree goes", async () => {
  const box = new TaskSandbox();
  const { dir } = await box.reviewed();
  box.edit({ '.claude/tasks/001-change-a.md': 'Notes\n' }, dir);
  expect(await box.crew(...CLOSE)).toContain('saved as refs/crew/saved/001');
});

test('a worktree with another repository inside it is kept', async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started();
  box.git('init', '--quiet', join(dir, 'inner'));
  box.commit({ 'work.txt': 'mine\n' }, join(dir, 'inner'));
  expect(await box.crew('drop', '1', '--yes')).toContain('left as it is');
  expect(existsSync(join(dir, 'inner', 'work.txt'))).toBe(true);
});

test('a task that was merged and reverted by hand is not taken for merged', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  box.git('merge', '--no-ff', '--no-edit', task.branch);
  box.git('revert', '--no-edit', '--mainline', '1', 'HEAD');
  expect(await box.refused(CLOSE)).toContain('crew drop 001');
});

test('a task that the person reverted by hand is reopened without a second revert', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  await box.crew(...CLOSE);
  box.git('revert', '--no-edit', '--mainline', '1', 'HEAD');
  const before = box.tip();
  await box.crew(...UNDO);
  expect(box.tip()).toBe(before);
  expect(await box.json('card', '1')).toMatchObject({ status: 'building', changed: ['src/a.txt'] });
});

test('an undo whose worktree has an edit in the way keeps it, and is finished by the next', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  box.commit({ 'src/b.txt': 'two\n' });
  await box.crew(...CLOSE);
  box.git('worktree', 'add', task.dir, task.branch);
  box.edit({ 'src/b.txt': 'mine\n' }, task.dir);
  expect(await box.refused(UNDO)).toContain('crew undo 001');
  expect(readFileSync(join(task.dir, 'src/b.txt'), 'utf8')).toBe('mine\n');
  box.git('-C', task.dir, 'checkout', '.');
  expect(await box.json(...UNDO)).toMatchObject({ status: 'building', merged: false });
});

test('a commit to the base while the merge is being tested is kept, and the next close lands', async () => {
  const commit = 'git -C ../atlas -c user.name=T -c user.email=t@example.invalid commit --allow-empty -m Meanwhile';
  const box = new TaskSandbox({ verify: `! rm ../once || ${commit}` });
  await box.reviewed();
  box.commit({ 'README.md': 'Later\n' });
  box.write('../once', '');
  expect(await box.refused(CLOSE)).toContain('moved meanwhile');
  await box.crew(...CLOSE);
  expect(box.git('log', '-1', '--format=%s', 'main^')).toBe('Meanwhile');
});

test('releasing a member and dropping a task leave the main checkout untouched', async () => {
  const box = new TaskSandbox();
  box.git('switch', '--create', 'crew/001-change-a');
  expect((await box.started()).dir).toBe(box.repo);
  await box.shell();
  box.edit({ 'src/a.txt': 'mine\n', 'notes.txt': 'mine\n' });
  await box.crew('release', 'sh', '--yes');
  await box.crew('drop', '1', '--yes');
  expect([box.read('src/a.txt'), box.read('notes.txt')]).toEqual(['mine\n', 'mine\n']);
});
