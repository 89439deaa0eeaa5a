import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, Sandbox } from '../support/sandbox.js';
import { TaskSandbox } from '../support/tasks.js';

test("a copy of a project leaves the original's members and worktrees alone, and a moved one takes them along", async () => {
  const box = new TaskSandbox();
  const task = await box.started();
  box.edit({ 'src/a.txt': 'two\n' }, task.dir);
  const { pid } = await box.json('summon', 'a', '--cwd', 'src', '--', 'cat');
  await box.crew('summon', 'b', '--cwd', task.dir, '--', 'cat');
  const [original, server] = [box.repo, box.lock.pid];
  const workIn = (repo) => Object.assign(box, { repo, stateDir: join(repo, '.git', 'crew') });

  workIn(join(box.base, 'copy'));
  cpSync(original, box.repo, { recursive: true });
  await box.crew('resume', 'a');
  expect(await box.member('a')).toMatchObject({ cwd: join(box.repo, 'src') });
  expect(await box.refused(['done', '1'])).toContain('No checkout has');
  await box.crew('stop');
  expect(isRunning(pid)).toBe(true);

  workIn(join(box.base, 'tmp', 'moved'));
  const worktree = join(box.base, 'tmp', 'atlas-001');
  renameSync(task.dir, worktree);
  renameSync(original, box.repo);
  await expect.poll(() => [pid, server].some(isRunning)).toBe(false);
  expect(existsSync(original)).toBe(false);
  await box.crew('resume');
  expect(await box.json('list')).toMatchObject([{ cwd: join(box.repo, 'src') }, { cwd: worktree }]);
  expect(await box.json('done', '1')).toMatchObject({ status: 'review' });
  expect(box.git('show', `${task.branch}:src/a.txt`)).toBe('two');
});

test('the crew of a deleted project stops', async () => {
  const box = new Sandbox();
  const { pid } = await box.json('summon', 'a', '--', 'cat');
  const server = box.lock.pid;
  rmSync(join(box.repo, '.git'), { recursive: true });
  await expect.poll(() => [pid, server].some(isRunning)).toBe(false);
  expect(existsSync(join(box.repo, '.git'))).toBe(false);
  box.git('init', '--quiet');
});
