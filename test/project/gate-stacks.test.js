import { expect, test } from 'vitest';
import { CARGO, CI, GO, npm, ProjectSandbox, PYTEST, workflow } from '../support/gates.js';

const jest = (fields) => ({ 'package.json': npm({ test: 'jest' }, fields)['package.json'] });
const OWN_VENV = "python3 -m venv .gate-venv && echo '*' > .gate-venv/.gitignore";
const PIP = '.gate-venv/bin/python -m pip install --quiet';
const inVenv = (command) => `. .gate-venv/bin/activate && ${command}`;
const PROJECT = '[project]\nname = "atlas"\n';
const UNITTEST = { 'tests/test_a.py': 'import unittest\nclass A(unittest.TestCase): pass\n' };
const GEMS = 'export BUNDLE_PATH=.bundle/gems';

test.each([
  ['npm', npm({ test: 'jest' }), ['npm ci'], 'npm test'],
  ['npm with no lock file', jest(), ['npm install --no-package-lock'], 'npm test'],
  ['pnpm', { ...jest(), 'pnpm-lock.yaml': '' }, ['pnpm install --frozen-lockfile'], 'pnpm test'],
  ['yarn classic', { ...jest(), 'yarn.lock': '# v1' }, ['yarn install --frozen-lockfile'], 'yarn test'],
  ['yarn berry', { ...jest(), 'yarn.lock': '__metadata:\n' }, ['yarn install --immutable'], 'yarn test'],
  ['bun', { ...jest(), 'bun.lock': '' }, ['bun install --frozen-lockfile'], 'bun run test'],
  ["bun's own runner", { 'package.json': {}, 'bun.lockb': '', 'a.test.ts': "import 'bun:test'" }, [], 'bun test'],
  [
    'packageManager, against a stray lock file and a workflow',
    {
      ...npm({ test: 'jest' }, { packageManager: 'pnpm@9.0.0' }),
      'pnpm-lock.yaml': '',
      [CI]: workflow({ test: ['npm test'] }),
    },
    ['pnpm install --frozen-lockfile'],
    'pnpm test',
  ],
  [
    'a workspace whose root has no tests',
    {
      'package.json': {},
      'pnpm-workspace.yaml': { packages: ['packages/*'] },
      'pnpm-lock.yaml': '',
      'packages/a/package.json': { scripts: { test: 'jest' } },
    },
    ['pnpm install --frozen-lockfile'],
    'pnpm -r run test',
  ],
  [
    'tests that import the build',
    { ...npm({ build: 'tsc', test: 'jest' }), 'test/a.js': "require('../dist/a.js')" },
    ['npm ci'],
    'npm run build && npm test',
  ],
  [
    'tests that do not',
    { ...npm({ build: 'tsc', test: 'jest' }), 'test/a.js': "require('../src/a.js')" },
    ['npm ci'],
    'npm test',
  ],
  ['Go', GO, [], 'go vet ./... && go test ./...'],
  ['Cargo', CARGO, [], 'cargo test'],
  [
    'a Cargo workspace',
    { ...CARGO, 'Cargo.toml': '[workspace]\nmembers = ["a"]\n', 'a/Cargo.toml': '', 'a/lib.rs': '#[test]' },
    [],
    'cargo test --workspace',
  ],
  ['Maven', { 'pom.xml': '' }, [], 'mvn -B verify'],
  [
    "Maven's wrapper",
    { 'pom.xml': '', mvnw: '#!/bin/sh\n', [CI]: workflow({ build: ['mvn -B clean install'] }) },
    [],
    './mvnw -B clean verify',
  ],
  ['Gradle', { 'build.gradle.kts': '', gradlew: '#!/bin/sh\n' }, [], './gradlew check'],
  ['a wrapper that is not executable', { 'build.gradle': '', gradlew: '' }, [], 'sh ./gradlew check'],
  [
    'Bundler',
    { Gemfile: "gem 'rspec'", 'Gemfile.lock': '', 'spec/a_spec.rb': '' },
    ['BUNDLE_PATH=.bundle/gems BUNDLE_FROZEN=true bundle install'],
    `${GEMS} && bundle exec rspec`,
  ],
  ['make', { Makefile: 'all: a\ncheck: all\n\t./run-cases\n' }, [], 'make check'],
  ['make, with a program named test', { Makefile: 'test: a.c\n\tgcc -o $@ a.c\n\t./$@\n' }, [], 'make test'],
  [
    'uv',
    {
      ...PYTEST,
      'pyproject.toml': `${PROJECT}[dependency-groups]\ntests = [\n  "pytest>=8",\n]\ndocs = ["sphinx"]\n`,
      'uv.lock': '',
    },
    ['uv sync --locked --group tests'],
    'uv run pytest',
  ],
  [
    'poetry',
    { ...PYTEST, 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\npytest = "*"\n', 'poetry.lock': '' },
    [
      'env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true poetry install',
    ],
    '. .venv/bin/activate && poetry run pytest',
  ],
  [
    'pip with an extra',
    { ...PYTEST, 'pyproject.toml': `${PROJECT}[project.optional-dependencies]\ntest = ["pytest"]\ngpu = ["torch"]\n` },
    [OWN_VENV, `${PIP} -e '.[test]'`],
    inVenv('python -m pytest'),
  ],
  [
    'pip with requirement files',
    { ...PYTEST, 'requirements.txt': '', 'requirements-dev.txt': 'pytest', 'requirements-docs.txt': '' },
    [OWN_VENV, `${PIP} -r requirements-dev.txt -r requirements.txt`],
    inVenv('python -m pytest'),
  ],
  ['unittest', UNITTEST, [OWN_VENV], inVenv('python -m unittest discover -s tests')],
  [
    'Django',
    { 'manage.py': '', 'requirements.txt': 'Django', 'shop/tests.py': '' },
    [OWN_VENV, `${PIP} -r requirements.txt`],
    inVenv('python manage.py test'),
  ],
  [
    'tox',
    { ...PYTEST, 'setup.py': '', 'tox.ini': '[testenv]\ndeps = pytest\ncommands =\n  pytest {posargs}\n' },
    [OWN_VENV, `${PIP} tox`, "mkdir -p .tox && echo '*' > .tox/.gitignore"],
    inVenv('tox -e py'),
  ],
  [
    'nox',
    {
      ...PYTEST,
      '.gitignore': '.nox\n__pycache__\n',
      'noxfile.py': 'def lint(session): pass\ndef tests(session): pass\n',
    },
    [OWN_VENV, `${PIP} nox`],
    inVenv('nox -s tests'),
  ],
  ['two stacks at the root', { ...CARGO, ...npm({ test: 'jest' }) }, ['npm ci'], 'npm test && cargo test'],
  [
    'two stacks in folders, and an example',
    {
      ...GO,
      'web app/package.json': npm({ test: 'jest' })['package.json'],
      'web app/package-lock.json': '',
      'examples/a/package.json': { scripts: { test: 'jest' } },
    },
    ["(cd 'web app' && npm ci)"],
    "go vet ./... && go test ./... && (cd 'web app' && npm test)",
  ],
])('init proposes the gate of %s', async (_, files, prepare, verify) => {
  expect(await new ProjectSandbox(files).gate()).toEqual({ prepare, verify });
});

test.each([
  ['a broken manifest', { 'package.json': '{ broken' }],
  ["npm's placeholder", npm({ test: 'echo "Error: no test specified" && exit 1' })],
  ['a test script that only lints', npm({ test: 'eslint . && prettier --check .' })],
  ['a test script that does nothing', npm({ test: 'echo later' })],
  [
    'a workflow that only lints and builds',
    { ...npm({ lint: 'eslint .' }), [CI]: workflow({ test: ['npm run lint', 'npx tsc'] }) },
  ],
  ['Python without tests', { 'pyproject.toml': PROJECT, 'a.py': '' }],
  ['scripts that call each other for ever', npm({ test: 'npm run a && npm run a', a: 'npm test && npm test' })],
])('there is no gate for %s', async (_, files) => {
  const box = new ProjectSandbox(files);
  expect(box.proposals).toEqual([]);
  expect(await box.crew('init', '--only', 'config')).toContain('no test command was found');
});

test('a lock file that is not committed does not count', async () => {
  const box = new ProjectSandbox(jest());
  box.write('package-lock.json', '{}');
  expect((await box.gate()).prepare).toEqual(['npm install --no-package-lock']);
});

test.each([
  ['.venv', {}],
  ['venv', {}],
  ['../active', { VIRTUAL_ENV: '/active' }],
  ['../conda', { CONDA_PREFIX: '/conda' }],
])("the person's environment in %s is used as it is, with the checks that it has", (folder, env) => {
  const box = new ProjectSandbox({
    ...PYTEST,
    'pyproject.toml': `${PROJECT}[project.optional-dependencies]\ndev = ["pytest", "ruff", "mypy"]\n`,
    [CI]: workflow({ test: ['pip install -e .[dev]', 'ruff check .', 'mypy .', 'pytest --cov=atlas -n auto'] }),
  });
  for (const tool of ['pytest', 'ruff']) box.write(`${folder}/bin/${tool}`, '');
  for (const [name, path] of Object.entries(env)) box.env[name] = box.base + path;
  expect(box.proposals).toMatchObject([
    { prepare: [], verify: 'ruff check . && python -m pytest', source: CI },
    { prepare: [], verify: 'python -m pytest', source: CI },
    { prepare: [OWN_VENV, `${PIP} -e '.[dev]'`], verify: inVenv('python -m pytest'), source: 'pyproject.toml' },
  ]);
});

test('an environment without the test runner is passed over', () => {
  const box = new ProjectSandbox(PYTEST);
  box.write('.venv/bin/python', '');
  expect(box.proposals).toMatchObject([{ prepare: [OWN_VENV, `${PIP} pytest`] }]);
});

test('the fallbacks drop the checks, and then whatever CI or the test script adds', () => {
  const box = new ProjectSandbox({
    ...npm({ types: 'tsc --noEmit', test: 'eslint . && jest' }),
    [CI]: workflow({ test: ['npm run types', 'npm test'] }),
  });
  expect(box.proposals.map(({ verify }) => verify)).toEqual(['npm run types && npm test', 'npm test', 'npx jest']);
});
