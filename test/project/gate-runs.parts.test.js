// Proposals that are really run, as a gate runs them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { ProjectSandbox } from '../support/gates.js';

const ADD = (sign) => `def add(a, b):\n    return a ${sign} b\n`;

/** Passes twice in a fresh worktree and leaves it clean, and then fails on spoilt sources. */
function expectSoundGate(box, { prepare, verify }, path, spoilt) {
  const cwd = join(box.base, 'fresh');
  box.git('worktree', 'add', '--quiet', cwd);
  const run = (command) =>
    execaSync('sh', ['-c', command], { cwd, env: box.env, extendEnv: false, reject: false, all: true });
  for (const command of [...prepare, verify, ...prepare, verify]) {
    const { exitCode, all } = run(command);
    expect(exitCode, all).toBe(0);
    expect(box.git('-C', cwd, 'status', '--porcelain'), command).toBe('');
  }
  box.write(`../fresh/${path}`, spoilt);
  expect(run(verify).exitCode).toBeGreaterThan(0);
}

test("the machine's pytest proves a src layout, and finding it runs nothing of the repository's", () => {
  const box = new ProjectSandbox({
    '.gitignore': '',
    'pyproject.toml': '[project]\nname = "calc"\n',
    'src/calc/__init__.py': ADD('+'),
    'tests/test_add.py': 'import calc\ndef test_add():\n    assert calc.add(2, 2) == 4\n',
  }).link('python3', 'pytest');
  box.write('pytest.py', "open('ran', 'w')\n");
  const [first] = box.proposals;
  expect([first.prepare, existsSync(join(box.repo, 'ran'))]).toEqual([[], false]);
  expectSoundGate(box, first, 'src/calc/__init__.py', ADD('-'));
});

test("an environment of the worktree's own ignores itself", () => {
  const box = new ProjectSandbox({
    '.gitignore': '',
    'calc.py': ADD('+'),
    'tests/test_add.py':
      'import calc, unittest\nclass A(unittest.TestCase):\n  def test(self): assert calc.add(2, 2) == 4\n',
  }).link('python3');
  expectSoundGate(box, box.proposals.at(-1), 'calc.py', ADD('-'));
});

test('a recipe that is taken from behind a fixer still proves the code', () => {
  const box = new ProjectSandbox({
    Makefile: 'test: format\n\tsh cases.sh\nformat:\n\tsed -i s/4/5/ answer\n',
    'cases.sh': '[ "$(cat answer)" = 4 ] || exit 1\n',
    answer: '4\n',
  }).link('make');
  expectSoundGate(box, box.proposals[0], 'answer', '5\n');
});
