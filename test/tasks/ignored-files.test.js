import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { PASS, Staffed, until } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const IGNORE = { '.gitignore': 'node_modules\nbuild/\ndist\ncoverage\ntarget\n.venv\n.env\n__pycache__\n' };
const BUILDS = {
  prepare: '[ -d node_modules ] || { mkdir node_modules; echo a > node_modules/a.js; echo b > node_modules/b.js; }',
  verify: 'mkdir -p dist; echo $$ > dist/out.js',
};
const repository = (config = BUILDS) => new TaskSandbox(config, IGNORE).link('mkdir');

/** The files in all saves, with their content. */
function saved(box) {
  const dir = join(box.stateDir, 'saved');
  const files = existsSync(dir) ? readdirSync(dir, { recursive: true, withFileTypes: true }) : [];
  const paths = files.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path.replace(/.*\/saved\/[^/]+\//, ''), readFileSync(path, 'utf8')]));
}

const BY_HAND = {
  'src/target/pick.js': 'source',
  'build/release.sh': 'script',
  'dist/NOTES.md': 'notes',
  'coverage/CACHEDIR.TAG': 'tag',
  '.venv/pyvenv.cfg': 'venv',
  'node_modules/a.js': 'patched',
};

test('close deletes what the commands made, and saves every file that was written or changed by hand', async () => {
  const box = repository();
  const task = await box.started();
  await box.pass(task, { 'src/a.txt': 'two\n', ...BY_HAND });
  expect(await box.crew('close', '1', '--yes')).toContain(`saved in ${box.stateDir}/saved/001-`);
  expect([saved(box), existsSync(task.dir)]).toEqual([BY_HAND, false]);
});

test('a worktree with only what the commands made leaves no save', async () => {
  const box = repository();
  await box.reviewed();
  expect(await box.crew('close', '1', '--yes')).not.toContain('saved');
  expect(saved(box)).toEqual({});
});

test('drop and prune save them too', async () => {
  const box = repository();
  box.edit(BY_HAND, (await box.started()).dir);
  await box.crew('drop', '1', '--yes');
  expect(saved(box)).toEqual(BY_HAND);
  box.edit({ 'build/notes.md': 'mine' }, (await box.json('summon', 'sh', '--worktree', '--client', 'shell')).cwd);
  await box.crew('release', 'sh');
  expect(await box.crew('prune')).toContain('saved in');
  expect(saved(box)).toEqual({ ...BY_HAND, 'build/notes.md': 'mine' });
});

test("Python's caches are deleted, but not what a person wrote among them", async () => {
  const box = repository();
  const tag = 'Signature: 8a477f597d28d172789f06886806bc55\n';
  const caches = {
    'src/a.py': '',
    'src/__pycache__/a.cpython-312.pyc': '',
    'src/__pycache__/a.cpython-312-pytest-8.3.4.pyc': '',
    '.pytest_cache/v/cache/nodeids': '[]',
    '.mypy_cache/3.12/os/path.data.json': '{}',
    '.ruff_cache/0.8.0/1234567890': '',
  };
  for (const tool of ['pytest', 'mypy', 'ruff'])
    Object.assign(caches, { [`.${tool}_cache/CACHEDIR.TAG`]: tag, [`.${tool}_cache/.gitignore`]: '*' });
  const byHand = {
    'src/__pycache__/lost.cpython-312.pyc': 'no source',
    'src/__pycache__/notes.md': 'notes',
    '.pytest_cache/README.md': 'mine',
    '.mypy_cache/3.12/notes.json': 'mine',
  };
  for (const files of [{}, byHand]) {
    const { id, dir } = await box.started();
    box.edit({ ...caches, ...files }, dir);
    await box.crew('drop', id, '--yes');
    expect(saved(box)).toEqual(files);
  }
});

test('close does not wait for the installs to be deleted', async () => {
  const box = repository();
  const task = await box.reviewed();
  rmSync(join(box.base, 'bin/rm'));
  box.write('../bin/rm', `#!/bin/sh\n${until('go')}; exec /bin/rm "$@"\n`, { mode: 0o755 });
  await box.crew('close', '1', '--yes');
  const trash = () => readdirSync(join(box.stateDir, 'trash'));
  // node_modules and dist, of the worktree and of the clean checkout.
  expect([existsSync(task.dir), trash().length]).toEqual([false, 4]);
  box.write('../go', '');
  await expect.poll(trash).toEqual([]);
});

test('a file that someone writes while the gate runs is not taken for its output', async () => {
  const box = repository({ verify: `touch "$HOME/began"; ${until('go')}` });
  const task = await box.started();
  box.commit({ 'src/a.txt': 'two\n' }, task.dir);
  const passing = box.pass(task, {});
  await expect.poll(() => existsSync(join(box.home, 'began'))).toBe(true);
  box.edit({ 'dist/notes.md': 'mine', '.env': 'KEY=1' }, task.dir);
  box.write('../go', '');
  await passing;
  await box.crew('close', '1', '--yes');
  expect(saved(box)).toEqual({ 'dist/notes.md': 'mine', '.env': 'KEY=1' });
});

test('prune deletes old saves, and only on a yes', async () => {
  const box = repository();
  for (const name of ['old', 'new']) {
    const { id, dir } = await box.started({ title: name });
    box.edit({ [`build/${name}`]: name, 'src/a.txt': name }, dir);
    await box.crew('drop', id, '--yes');
  }
  const dir = join(box.stateDir, 'saved');
  renameSync(join(dir, readdirSync(dir).sort()[0]), join(dir, `001-${Date.now() - 15 * 86_400_000}`));
  expect(await box.crew('prune', '--dry-run', '--yes')).toContain('Would ask to delete 1 old save');
  expect(await box.crew('prune')).toContain('Kept 1 old save');
  expect(Object.keys(saved(box))).toHaveLength(2);
  await box.crew('prune', '--yes');
  expect(saved(box)).toEqual({ 'build/new': 'new' });
  expect(await box.crew('prune', '--yes', '--days', '0')).toContain('Deleted 3 old saves');
  expect([saved(box), box.git('for-each-ref', 'refs/crew/saved')]).toEqual([{}, '']);
});

test('the base is not merged over an ignored file in the worktree', async () => {
  const box = repository({});
  const task = await box.reviewed();
  box.edit({ 'build/steps.js': 'mine' }, task.dir);
  box.commit({ 'src/a.txt': 'theirs\n', 'build/steps.js': 'theirs' });
  await box.refused(['close', '1', '--yes']);
  expect(readFileSync(join(task.dir, 'build/steps.js'), 'utf8')).toBe('mine');
});

test.each([
  ['adds it', 'git add --force app/coverage && crew done', { changed: ['app/coverage/page.tsx', 'app/page.tsx'] }],
  ['leaves it', 'crew done', { changed: ['app/page.tsx'], leftOut: ['app/coverage/page.tsx'] }],
])('the worker is told of a new file that git ignores, and %s', async (_, answer, card) => {
  const write = 'mkdir -p app/coverage app/__pycache__; touch app/page.tsx app/coverage/page.tsx app/__pycache__/a.pyc';
  const box = new Staffed({
    tasks: ['files: [app/]'],
    config: { verify: 'mkdir -p app/dist; touch app/dist/out.js' },
    turns: { 'task-001': [`${write}; crew done`, answer], 'review-001.1': [PASS] },
  }).link('mkdir');
  box.write('.git/info/exclude', IGNORE['.gitignore']);
  await box.start();
  await box.reaches('001', { waitsFor: 'merge', rounds: 1, ...card });
  expect(box.prompts('task-001')[1]).toContain('git ignores app/coverage/page.tsx, which will not land');
  const warning = 'Ignored by git, so it will not be merged: app/coverage/page.tsx';
  const told = [await box.crew('card', '1'), box.prompts('review-001.1')[0]];
  expect(told.map((text) => text.includes(warning))).toEqual(Array(2).fill(Boolean(card.leftOut)));
});
