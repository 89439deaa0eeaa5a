import { chmodSync, existsSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

const DECLARED = '[submodule "inner"]\npath = src/inner\nurl = ./inner\nignore = none\n';

async function withInner() {
  const box = new TaskSandbox();
  const task = await box.started({ files: ['src/', '.gitmodules'] });
  const inner = join(task.dir, 'src/inner');
  box.git('init', '--quiet', inner);
  box.commit({ 'work.txt': 'mine\n' }, inner);
  return { box, task, inner };
}

test('a folder that is a repository goes back to the worker, committed or not, since its files would not land', async () => {
  const { box, task } = await withInner();
  expect(await box.refused(['done', task.id])).toContain('would land without its files: src/inner.');
  box.git('-C', task.dir, '-c', 'advice.addEmbeddedRepo=false', 'add', '--all');
  box.git('-C', task.dir, 'commit', '--quiet', '--message=Add');
  expect(await box.refused(['done', task.id])).toContain('would land without its files: src/inner.');
});

test("crew runs no program that a submodule's settings name", async () => {
  const { box, task, inner } = await withInner();
  box.edit({ '.gitmodules': DECLARED }, task.dir);
  box.git('-C', task.dir, '-c', 'advice.addEmbeddedRepo=false', 'add', '--all');
  box.git('-C', task.dir, 'commit', '--quiet', '--message=Add');
  const made = join(box.home, 'made.txt');
  for (const key of ['core.fsmonitor', 'filter.sly.clean']) box.git('-C', inner, 'config', key, `echo >${made}; :`);
  box.edit({ '.git/info/attributes': '* filter=sly\n' }, inner);
  utimesSync(join(inner, 'work.txt'), 1, 1);

  box.edit({ 'src/a.js': 'two\n' }, task.dir);
  for (const command of [['scope', task.id], ['conflicts'], ['diff', task.id]]) await box.crew(...command);
  await box.pass(task, {});
  box.commit({ 'README.md': 'The base has moved.\n' });
  await box.crew('merge', task.id, '--yes');
  await box.crew('prune', '--yes');
  expect(existsSync(made)).toBe(false);
  box.git('-C', inner, 'status');
  expect(existsSync(made)).toBe(true);
});

test('every kind of change that a worker leaves is committed as git would add it', async () => {
  const box = new TaskSandbox(
    {},
    { 'src/dir/c.txt': 'c', 'src/linked/d.txt': 'd', 'src/gone.txt': 'e', 'src/run': 'f' },
  );
  const { id, dir } = await box.started({ files: ['src/'] });
  const at = (path) => join(dir, 'src', path);
  for (const path of ['a.txt', 'dir', 'gone.txt']) rmSync(at(path), { recursive: true });
  box.edit({ 'src/a.txt/in a folder': 'g', 'src/dir': 'a file now', 'src/b.txt': 'two\n', 'src/*': 'h' }, dir);
  renameSync(at('linked'), at('moved'));
  symlinkSync('moved', at('linked'));
  chmodSync(at('run'), 0o755);
  await box.crew('done', id);
  const committed = box.tip(`${box.git('-C', dir, 'rev-parse', 'HEAD')}:src`);
  box.git('-C', dir, 'add', '--all');
  expect(box.tip(`${box.git('-C', dir, 'write-tree')}:src`)).toBe(committed);
  expect(committed).not.toBe(box.tip('main:src'));
});
