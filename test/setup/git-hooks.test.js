import { cpSync, existsSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { GitHub } from '../support/github.js';
import { PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const CLOSE = ['close', '1', '--yes'];
const SCANNER = `! git diff --cached -- '*.txt' | grep -q '^+SECRET' || { echo scanner: secret found; exit 1; }`;
const hook = (box, path, script) => box.write(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
const commit = (box, message, ...before) =>
  box.git(...before, 'commit', '--quiet', '--allow-empty', '--message', message);

describe('init', () => {
  test('leaves a hook that exists, and prints a line that adds the check to it', async () => {
    const box = new TaskSandbox();
    hook(box, '.git/hooks/commit-msg', 'echo mine');
    const said = await box.crew('init', '--only', 'hooks');
    expect(box.read('.git/hooks/commit-msg')).toBe('#!/bin/sh\necho mine\n');
    expect(await box.refused(['doctor'])).toContain('No git hook calls crew commit-msg');
    hook(box, '.git/hooks/commit-msg', `${/^ {2}(.*commit-msg.*)$/m.exec(said)[1]}\necho mine`);
    expect(() => commit(box, 'Bad')).toThrow('the convention');
    commit(box, 'fix: mend it');
    expect((await box.json('init', '--only', 'hooks')).changes).toEqual([]);
    await box.crew('uninstall');
    expect(box.read('.git/hooks/commit-msg')).toContain('echo mine');
  });

  test("writes nothing in a hook manager's folder, and names the file that people edit", async () => {
    const box = new TaskSandbox();
    hook(box, '.husky/_/pre-commit', 'true');
    box.git('config', 'core.hooksPath', '.husky/_');
    expect(await box.crew('init', '--only', 'hooks')).toContain(`${box.repo}/.husky/commit-msg`);
    expect(readdirSync(join(box.repo, '.husky'), { recursive: true })).toEqual(['_', '_/pre-commit']);
  });

  test('--global gives new clones the hooks, beside those of a template that the person has', async () => {
    const box = new TaskSandbox();
    hook(box, '../template/hooks/pre-commit', 'echo mine');
    box.git('config', '--global', 'init.templateDir', join(box.base, 'template'));
    expect(await box.crew('init', '--global')).toContain('template/hooks/pre-commit alone');
    box.git('clone', '--quiet', '.', '../clone');
    expect(() => commit(box, 'Bad', '-C', '../clone')).toThrow(/mine[\s\S]*the convention/);
    await box.crew('uninstall', '--global');
    expect(readdirSync(join(box.base, 'template/hooks'))).toEqual(['pre-commit']);
    expect(box.git('config', 'init.templateDir')).toBe(join(box.base, 'template'));
  });
});

describe('what version 0.1.0 set up', () => {
  function installOld(box, dir, scope, former) {
    for (const name of ['pre-commit', 'commit-msg', 'pre-push']) {
      const own = `own="$(git rev-parse --git-common-dir)/hooks/${name}"\n[ ! -x "$own" ] || "$own" "$@" || exit $?`;
      const call = name === 'pre-push' ? '' : `\n! command -v crew >/dev/null || exec crew ${name} "$@"`;
      hook(box, `${dir}/${name}`, `# Written by crew init.\n${own}${call}`);
    }
    if (former) box.write(`${dir}/.before-crew`, former);
    box.git('config', scope, 'core.hooksPath', join(box.repo, dir));
  }
  const setting = (box) => /core.hookspath=(.*)/.exec(box.git('config', '--list'))?.[1];

  test("is undone by the person's next command, and by neither an agent's nor a commit", async () => {
    const box = new TaskSandbox();
    installOld(box, '.git/crew/githooks', '--local');
    hook(box, '.git/crew/githooks/post-commit', 'echo mine');
    await box.run(['list'], { env: { CLAUDECODE: '1' } });
    commit(box, 'fix: mend it');
    expect(setting(box)).toContain('githooks');
    const { stdout, stderr } = await box.run(['list', '--json']);
    expect([JSON.parse(stdout), setting(box)]).toEqual([[], undefined]);
    expect(stderr).toContain('Unset core.hooksPath');
    expect(box.read('.git/hooks/post-commit')).toContain('mine');
    expect(() => commit(box, 'Bad')).toThrow('the convention');
    expect((await box.run(['list', '--json'])).stderr).toBe('');
  });

  test('gets its earlier value back', async () => {
    const box = new TaskSandbox();
    installOld(box, '.git/crew/githooks', '--local', '.claude/crew/githooks');
    await box.crew('board');
    expect(setting(box)).toBe('.claude/crew/githooks');
  });

  test('leaves a value that was set since', async () => {
    const box = new TaskSandbox();
    installOld(box, '.git/crew/githooks', '--local');
    box.git('config', 'core.hooksPath', '.husky/_');
    await box.crew('board');
    expect([setting(box), existsSync(join(box.stateDir, 'githooks'))]).toEqual(['.husky/_', false]);
  });

  test.each([
    ['moved', renameSync],
    ['copied', (from, to) => cpSync(from, to, { recursive: true })],
  ])('is undone in a repository that was %s', async (_, place) => {
    const box = new TaskSandbox();
    installOld(box, '.git/crew/githooks', '--local');
    place(box.repo, join(box.base, 'elsewhere'));
    box.repo = join(box.base, 'elsewhere');
    box.stateDir = join(box.repo, '.git/crew');
    await box.crew('board');
    expect(setting(box)).toBeUndefined();
  });

  test('is undone globally, from any folder', async () => {
    const box = new TaskSandbox();
    installOld(box, '../home/.config/crew/githooks', '--global');
    expect((await box.run(['list'], { cwd: box.home })).stderr).toContain('global git configuration');
    expect([setting(box), box.git('config', 'init.templateDir')]).toEqual([undefined, expect.stringContaining('crew')]);
  });
});

describe("the repository's hooks", () => {
  test('refuse the commit that crew makes for a worker, who gets the reason', async () => {
    const box = new Staffed({
      turns: { 'task-001': ['echo SECRET > a.txt; crew done', 'echo good > a.txt; crew done'], 'review-001.1': [PASS] },
    });
    // As husky does it: in an ignored folder, which a worktree lacks.
    hook(box, '.husky/_/pre-commit', SCANNER);
    box.write('.husky/_/.gitignore', '*');
    box.git('config', 'core.hooksPath', '.husky/_');
    await box.start();
    await box.reaches('001', { waitsFor: 'merge' });
    expect(box.prompts('task-001')[1]).toContain('scanner: secret found');
    expect(box.git('log', '--all', '--oneline', '-S', 'SECRET')).toBe('');
  });

  test.each([['merge'], ['pull-request']])('see what a worker committed past them, before a %s', async (landing) => {
    const box = new TaskSandbox({ landing });
    const hub = new GitHub(box);
    const task = await box.started();
    box.commit({ 'src/a.txt': 'SECRET\n' }, task.dir);
    hook(box, '.git/hooks/pre-commit', SCANNER);
    await box.pass(task, {});
    expect(await box.refused(CLOSE)).toMatch(/back with its worker[\s\S]*scanner: secret found/);
    expect([box.read('src/a.txt'), hub.branches]).toEqual(['one\n', ['main']]);
  });

  test('may format the work before its gate, but not after its review', async () => {
    const box = new TaskSandbox();
    hook(box, '.git/hooks/pre-commit', 'cat ../style > src/a.txt; git add src/a.txt');
    box.write('../style', 'tidy\n');
    const task = await box.reviewed();
    expect(box.git('show', `${task.branch}:src/a.txt`)).toBe('tidy');
    box.write('../style', 'unreviewed\n');
    expect(await box.refused(CLOSE)).toContain('+unreviewed');
    expect(box.read('src/a.txt')).toBe('one\n');
  });

  test('get a message and a branch that they can take', async () => {
    const box = new TaskSandbox({ commit: { enforce: false } });
    hook(box, '.git/hooks/pre-commit', 'git symbolic-ref HEAD | grep -q /crew/001-');
    hook(box, '.git/hooks/commit-msg', 'grep -q "^feat: " "$1"');
    await box.reviewed();
    await box.crew(...CLOSE);
    expect(box.git('log', '-1', '--format=%s')).toBe('feat: change a');
  });

  test('that want another message get the one that the worker proposes', async () => {
    const box = new TaskSandbox();
    hook(box, '.git/hooks/commit-msg', 'grep -q ATLAS- "$1" || { echo name a ticket; exit 1; }');
    const task = await box.started();
    box.edit({ 'src/a.txt': 'two\n' }, task.dir);
    expect(await box.refused(['done', '1'])).toMatch(/name a ticket[\s\S]*call done with a message/);
    await box.crew('done', '1', '--message', 'ATLAS-7 $(touch x) `y`');
    await box.crew('verdict', '1', 'pass');
    expect(await box.crew('card', '1')).toContain('ATLAS-7');
    await box.crew(...CLOSE);
    expect(box.git('log', '-1', '--format=%s')).toBe('ATLAS-7 $(touch x) `y`');
  });

  test('run on a revert too', async () => {
    const box = new TaskSandbox({}, { 'src/a.txt': 'SECRET\n' });
    await box.reviewed();
    await box.crew(...CLOSE);
    hook(box, '.git/hooks/pre-commit', SCANNER);
    expect(await box.refused(['undo', '1', '--yes'])).toContain('scanner: secret found');
    expect(box.read('src/a.txt')).toBe('two\n');
  });

  test('keep the meaning of their patterns in a push', async () => {
    const box = new TaskSandbox({ landing: 'pull-request' });
    new GitHub(box);
    await box.reviewed();
    hook(box, '.git/hooks/pre-push', `! git ls-files '*.txt' | grep b.txt`);
    expect(await box.refused(CLOSE)).toContain('could not be pushed');
  });
});
