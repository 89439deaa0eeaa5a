import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { getPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const PACKAGE = { 'lib/calc/index.js': 'exports.two = 2;\n', '.gitignore': 'node_modules\n.trees\n' };
const BROKEN = { 'lib/calc/index.js': 'exports.two = 3;\n' };
const REQUIRES = `node -e "process.exit(require('calc').two - 2)"`;

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

describe("a gate runs the task's own code", () => {
  test.each([
    ['NODE_PATH', REQUIRES, (box) => ({ NODE_PATH: join(box.repo, 'lib') })],
    ['a relative NODE_PATH', REQUIRES, () => ({ NODE_PATH: '../atlas/lib' })],
    ['PATH', 'two', (box) => ({ PATH: `${box.repo}/tools:${box.bin}` })],
    ['a variable that names the project', 'grep 2 "$APP_ROOT/lib/calc/index.js"', (box) => ({ APP_ROOT: box.repo })],
    ['an option', 'grep $FLAGS', (box) => ({ FLAGS: `-r 2 ${box.repo}/lib` })],
    [
      'a linked package',
      REQUIRES,
      (box) =>
        link(join(box.repo, 'lib/calc'), join(box.home, 'global/calc')) ?? { NODE_PATH: join(box.home, 'global') },
    ],
    ['a linked command', 'two', (box) => link(join(box.repo, 'tools/two'), join(box.bin, 'two')) ?? {}],
  ])('though %s leads to the main checkout', async (_, verify, environment) => {
    const box = new TaskSandbox({ verify }, PACKAGE);
    box.write('tools/two', '', { mode: 0o755 });
    box.commit({ 'tools/two': `#!/usr/bin/env node\nprocess.exit(require('../lib/calc').two - 2);\n` });
    Object.assign(box.env, environment(box));
    const task = await box.started({ files: ['lib/'] });
    box.edit(BROKEN, task.dir);
    expect(await box.refused(['done', '1'])).toContain('exit code 1');
    await box.pass(task, { 'lib/calc/index.js': '// Right.\nexports.two = 2;\n' });
    expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
  });

  test('in the clean checkout too', async () => {
    const box = new TaskSandbox({ verify: `[ -z "$NODE_PATH" ] || ${REQUIRES}` }, PACKAGE);
    await box.reviewed(BROKEN);
    box.env.NODE_PATH = join(box.repo, 'lib');
    expect(await box.refused(['close', '1', '--yes'])).toContain('fails the gate');
  });

  test.each([
    ['node_modules is linked from the main checkout', { prepare: 'ln -sfn ../atlas/node_modules .' }],
    ['the worktree lies inside the main checkout', { worktreeDir: '.trees' }],
  ])('or says that it cannot, when %s', async (_, config) => {
    const box = new TaskSandbox({ verify: REQUIRES, ...config }, PACKAGE).link('ln');
    link('../lib/calc', join(box.repo, 'node_modules/calc'));
    box.edit(BROKEN, (await box.started({ files: ['lib/'] })).dir);
    expect(await box.refused(['done', '1'])).toContain("node_modules/calc leads to another checkout's code");
  });

  test('or says that it cannot, when the command goes to the main checkout', async () => {
    const box = new TaskSandbox({}, PACKAGE);
    box.configure({ verify: `cd ${box.repo}/lib && true` });
    box.edit(BROKEN, (await box.started({ files: ['lib/'] })).dir);
    expect(await box.refused(['done', '1'])).toContain(`leads to ${box.repo}/lib`);
  });

  test('all of it, though the main checkout is sparse', async () => {
    const verify = 'for test in */test.sh; do sh $test || exit 1; done';
    const box = new TaskSandbox({ verify }, { 'src/test.sh': '', 'api/test.sh': 'grep one src/a.txt\n' });
    box.git('sparse-checkout', 'set', 'src', '.claude');
    const task = await box.started();
    box.edit({ 'src/a.txt': 'two\n' }, task.dir);
    expect(await box.refused(['done', '1'])).toContain('exit code 1');
    box.git('-C', task.dir, 'sparse-checkout', 'set', 'src');
    await box.pass(task, {});
    expect(await box.refused(['close', '1', '--yes'])).toContain('fails the gate');
    expect(box.git('sparse-checkout', 'list')).toBe('.claude\nsrc');
  });
});

test("a worker's own commands load its worktree's code", async () => {
  const turns = { 'task-001': [`echo "$NODE_PATH" > a.txt; crew done`], 'review-001.1': [PASS] };
  const box = new Staffed({ turns });
  box.env.NODE_PATH = join(box.repo, '.claude');
  await box.start();
  await box.reaches('001', { waitsFor: 'merge' });
  expect((await box.json('card', '1')).diff).toContain(`+${box.repo}-001/.claude`);
});

test('a gate runs at the priority of whoever started it', async () => {
  const box = new TaskSandbox({ verify: `node -p "'priority ' + os.getPriority()"` });
  await box.reviewed();
  expect((await box.json('card', '1')).gate.output).toContain(`priority ${getPriority()}\n`);
});

describe('a diff that changes what the gate runs', () => {
  const manifest = (scripts, more) => JSON.stringify({ scripts, ...more });
  const FILES = {
    'package.json': manifest({ test: 'sh ci/all.sh' }),
    'ci/all.sh': 'true\n',
    'pyproject.toml': '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-q"\n',
    'test/a.test.js': "test('a', () => {\n  expect(a).toBe(1);\n});\n",
    'src/lib.rs': 'fn a() {}\n#[test]\nfn works() {}\n',
    'test_a.py': 'def test_a():\n    assert a() == 1\n',
  };
  const JS = FILES['test/a.test.js'];
  const PY = FILES['test_a.py'];
  const disabling = (path, texts) =>
    texts.map((text) => [{ [path]: text }, [`keeps lines of the test ${path} from running`]]);
  test.each([
    [{ 'package.json': manifest({ test: 'true' }) }, ['changes the script "test" in package.json']],
    [{ 'ci/all.sh': 'exit 0\n' }, ['changes ci/all.sh']],
    [{ 'web/vitest.config.ts': '', 'conftest.py': '' }, ['changes conftest.py', 'changes web/vitest.config.ts']],
    [
      { 'pyproject.toml': FILES['pyproject.toml'].replace('-q', '-k none') },
      ['changes [tool.pytest.ini_options] in pyproject.toml'],
    ],
    [{ 'test/a.test.js': null }, ['deletes the test test/a.test.js']],
    [{ 'test/a.test.js': null, 'a.old': FILES['test/a.test.js'] }, ['moves the test test/a.test.js to a.old']],
    [
      { 'test/a.test.js': FILES['test/a.test.js'].replace('test(', 'test.skip(') },
      ['skips or singles out tests in test/a.test.js'],
    ],
    [{ 'test/a.test.js': "test('a', () => {\n});\n" }, ['changes or removes lines of the test test/a.test.js']],
    [
      { 'test/a.test.js': "test.skip('a', () => {\n});\n" },
      ['skips or singles out tests in test/a.test.js', 'changes or removes lines of the test test/a.test.js'],
    ],
    [{ 'test_a.py': `pytest.skip(allow_module_level=True)\n${PY}` }, ['skips or singles out tests in test_a.py']],
    ...disabling('test/a.test.js', [
      `/*\n${JS}*/\n`,
      `if (false) {\n${JS.replace(/^(?=.)/gm, '  ')}}\n`,
      `process.exit(0);\n${JS}`,
      JS.replace('\n', '\n  if (!process.env.SLOW) return;\n'),
    ]),
    ...disabling('test_a.py', [
      `'''\n${PY}'''\n`,
      PY.replace('\n', '\n    return\n'),
      `if True:\n    sys.exit(0)\n${PY}`,
    ]),
    ...disabling('src/lib.rs', ['fn a() {}\n/*\n#[test]\nfn works() {}\n*/\n']),
    [
      {
        'test/a.test.js': `/*\n * Types.\n */\ntest('text/*', () => {\n  if (!a) return;\n  return expect(a).toBe(1);\n});\n${JS}test('*/*', () => {});\n`,
        'test_a.py': `def b():\n    return 1\n\n${PY.replace('\n', "\n    '''One.\n    '''\n")}`,
      },
      undefined,
    ],
    [{ 'src/lib.rs': 'fn a() {}\n' }, ['removes tests from src/lib.rs']],
    [
      {
        'package.json': manifest({ test: 'sh ci/all.sh' }, { dependencies: { a: '1' } }),
        'pyproject.toml': FILES['pyproject.toml'].replace('"1"', '"2"'),
        'test/a.test.js': `${FILES['test/a.test.js']}test('b', () => {});\n`,
        'src/lib.rs': `fn b() {}\n${FILES['src/lib.rs']}`,
      },
      undefined,
    ],
  ])('%j is called out as %j', async (changes, expected) => {
    const box = new TaskSandbox({ verify: 'true npm test' }, FILES);
    const task = await box.started({ files: Object.keys(changes) });
    for (const [path, text] of Object.entries(changes))
      if (text === null) rmSync(join(task.dir, path));
      else box.edit({ [path]: text }, task.dir);
    await box.crew('done', '1');
    expect((await box.json('card', '1')).gateChanges).toEqual(expected);
  });

  test('is called out to the reviewer, and on the card', async () => {
    const turns = { 'task-001': ['echo > Makefile; crew done'], 'review-001.1': [PASS] };
    const box = await new Staffed({ tasks: ['files: [Makefile]'], turns }).start();
    await box.reaches('001', { waitsFor: 'merge', note: 'ready to merge, but its card has a warning' });
    for (const text of [box.prompts('review-001.1')[0], await box.crew('card', '1')])
      expect(text).toMatch(/This diff changes what the gate runs:\s- changes Makefile/);
  });
});

test.each(['poetry install', 'uv run pytest'])("`%s` is not led to the person's Python environment", async (verify) => {
  const box = new TaskSandbox({ verify });
  const program = '#!/bin/sh\necho "[$VIRTUAL_ENV$CONDA_PREFIX$UV_PROJECT_ENVIRONMENT] $POETRY_VIRTUALENVS_CREATE"\n';
  box.write(`../bin/${verify.split(' ')[0]}`, program, { mode: 0o755 });
  Object.assign(box.env, { VIRTUAL_ENV: '/mine', CONDA_PREFIX: '/mine', UV_PROJECT_ENVIRONMENT: '/mine' });
  await box.reviewed();
  expect((await box.json('card', '1')).gate.output).toContain('[] true');
});
