import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../support/sandbox.js';
import { CONFIG, TaskSandbox } from '../support/tasks.js';

async function committed(config) {
  const box = new TaskSandbox(config);
  const task = await box.started();
  box.commit({ 'src/a.txt': 'two\n' }, task.dir);
  return { box, task };
}

test('the gate gives one answer, however often and wherever it is asked', async () => {
  const { box, task } = await committed({ verify: 'grep two src/a.txt' });
  const first = await box.json('gate', '1');
  expect(first).toMatchObject({ ok: true, commit: box.tip(task.branch) });
  expect(JSON.parse((await box.run(['gate', '1', '--json'], { cwd: join(task.dir, 'src') })).stdout)).toEqual(first);
  expect(await box.json('gate', '1', '--check')).toEqual({ ok: true, commit: first.commit });
});

test('an edit after the gate makes the stamp stale, committed or not', async () => {
  const { box, task } = await committed();
  await box.crew('gate', '1');
  box.edit({ 'src/a.txt': 'three\n' }, task.dir);
  expect(await box.refused(['gate', '1', '--check'])).toContain('stale: src/a.txt');
  box.commit({ 'src/a.txt': 'three\n' }, task.dir);
  expect(await box.refused(['review', '1'])).toContain('stale: src/a.txt');
});

test('a failed second gate takes the stamp away, and the task cannot merge', async () => {
  const box = new TaskSandbox({ verify: 'test ! -e ../broken' });
  await box.reviewed();
  box.write('../broken', '');
  expect(await box.refused(['gate', '1'])).toContain('exit code 1');
  expect(await box.refused(['close', '1', '--yes'])).toContain('no stamp');
});

test('a verdict is only about the code that was reviewed', async () => {
  const box = new TaskSandbox();
  const task = await box.reviewed();
  box.commit({ 'src/a.txt': 'three\n' }, task.dir);
  await box.crew('gate', '1');
  expect(await box.refused(['close', '1', '--yes'])).toContain('needs a review');
  await box.crew('review', '1');
  box.edit({ 'src/a.txt': 'four\n' }, task.dir);
  expect(await box.refused(['verdict', '1', 'pass'])).toContain('does not count');
});

test('a stamp written by hand counts for nothing, and a real one outlives git checkout', async () => {
  const { box, task } = await committed();
  const forged = readFileSync(task.path, 'utf8').replace(
    'building',
    `done\ngate: pass\ngateSha: ${box.tip(task.branch)}`,
  );
  box.commit({ '.claude/tasks/001-change-a.md': forged });
  expect(await box.refused(['gate', '1', '--check'])).toContain('no stamp');
  expect(await box.refused(['close', '1', '--yes'])).toContain('is building');
  await box.crew('done', '1');
  box.git('checkout', '--', '.');
  expect(await box.task('001')).toMatchObject({ status: 'review', rounds: 1 });
  expect(await box.json('gate', '1', '--check')).toMatchObject({ ok: true });
});

test('the approved verify counts, whichever copy of the configuration is changed', async () => {
  const box = new TaskSandbox({ verify: 'false' });
  const task = await box.started({ files: [CONFIG] });
  box.commit({ [CONFIG]: '{"verify":"true"}' }, task.dir);
  box.configure({ verify: 'true' });
  expect(await box.refused(['gate', '1'])).toContain('`false` failed');
});

test.each([
  ['the base branch is gone', {}, (box) => box.git('branch', '--move', 'main', 'trunk'), 'main does not exist'],
  ['verify is not found', { verify: 'no-such-program' }, () => {}, 'was not found'],
  ['nothing was changed', {}, (box, { dir }) => box.git('-C', dir, 'reset', '--hard', 'main'), 'Nothing was changed'],
  ['HEAD is detached', {}, (box, { dir }) => box.git('-C', dir, 'checkout', '--detach'), 'No checkout has'],
  ['an edit is not committed', {}, (box, { dir }) => box.edit({ 'src/a.txt': '' }, dir), 'Not committed'],
  ['verify changes the code', { verify: 'echo more >> src/a.txt' }, () => {}, 'changed while verify ran'],
  ['verify hangs', { verify: 'tail -f /dev/null', commandTimeoutSeconds: 1 }, () => {}, 'stopped after 1 s'],
])('there is no stamp when %s', async (_, config, arrange, cause) => {
  const { box, task } = await committed(config);
  arrange(box, task);
  expect(await box.refused(['gate', '1'])).toContain(cause);
  expect(await box.refused(['gate', '1', '--check'])).toContain('no stamp');
});

test('a draft is not gated', async () => {
  const box = new TaskSandbox();
  await box.draft();
  expect(await box.refused(['gate', '1'])).toContain(
    'is a draft, so it cannot go through the gate. It needs approval first: crew approve 001',
  );
});

test('a task on the base branch is neither gated nor started', async () => {
  const box = new TaskSandbox();
  box.write('.claude/tasks/001-a.md', '---\nstatus: approved\nbranch: main\nfiles: src/\n---\n');
  expect(await box.refused(['gate', '1'])).toContain('names the base branch');
  expect(await box.refused(['run', '1', '--no-agent'])).toContain('names the base branch');
});

test.each(['without', 'with'])('a test that the gate runs cannot close a task, %s a crew running', async (mode) => {
  const box = new TaskSandbox({ verify: 'sh check.sh' }, { 'check.sh': '' });
  await box.reviewed();
  if (mode === 'with') await box.shell();
  const { dir } = await box.started({ title: 'Other', files: ['check.sh'] });
  box.commit({ 'check.sh': 'crew close 1 --yes\n' }, dir);
  expect(await box.refused(['gate', '2'])).toContain('Only the person may');
  expect(await box.task('001')).toMatchObject({ merged: false });
});

test('failed gates in a row block the task', async () => {
  const { box } = await committed({ verify: 'echo Oops; false', gateFailures: 2 });
  expect(await box.refused(['done', '1'])).toMatch(/building.*Oops/s);
  expect(await box.refused(['done', '1'])).toContain('the gate failed 2 times');
});

test('a killed gate leaves no stamp and no process, and the next one passes', async () => {
  const { box } = await committed({ verify: 'test ! -e ../hang || { echo $$ > ../pid; tail -f /dev/null; }' });
  await box.crew('gate', '1');
  const hang = box.write('../hang', '');
  writeFileSync(join(box.base, 'pid'), '');
  const running = box.run(['gate', '1']);
  await expect.poll(() => box.read('../pid')).toMatch(/\d\n/);
  running.kill('SIGKILL');
  await running;
  await expect.poll(() => isRunning(Number(box.read('../pid')))).toBe(false);
  expect(await box.refused(['gate', '1', '--check'])).toContain('no stamp');
  rmSync(hang);
  expect(await box.json('gate', '1')).toMatchObject({ ok: true });
});

test('a worktree gets its included files, its preparation and a port', async () => {
  const ignored = { '.gitignore': '.env\nport\nother\n', '.worktreeinclude': '.env\n' };
  const box = new TaskSandbox({ prepare: 'echo $CREW_PORT > port' }, ignored);
  box.edit({ '.env': 'KEY=1\n', other: '' });
  const { dir } = await box.started();
  expect(readFileSync(join(dir, '.env'), 'utf8')).toBe('KEY=1\n');
  expect(readFileSync(join(dir, 'port'), 'utf8')).toMatch(/^\d+\n$/);
  expect(existsSync(join(dir, 'other'))).toBe(false);
});
