import { expect, test } from 'vitest';
import { CARGO, CI, GO, npm, ProjectSandbox, PYTEST, workflow } from '../support/gates.js';

const NODE = npm({
  test: 'jest',
  'test:core': 'jest core',
  'test:e2e': 'playwright test',
  lint: 'eslint .',
  types: 'tsc --noEmit',
  build: 'tsc',
});
const inCi = (jobs, fields) => ({ ...NODE, [CI]: workflow(jobs, fields) });
const expression = (source) => `\${{ ${source} }}`;
const verifyOf = async (files) => (await new ProjectSandbox(files).gate()).verify;
/** With this, a gate that has `test:core` shows that a workflow was followed, and one with `npm test` that it was not. */
const CORE = ['npm run lint', 'npm run test:core'];
const [FOLLOWED, USUAL] = ['npm run lint && npm run test:core', 'npm run lint && npm run types && npm test'];

test.each([
  [
    'a fixer in its own workflow, and a runner called for coverage',
    {
      ...npm({
        lint: 'eslint .',
        'lint:fix': 'eslint --fix .',
        build: 'automd && tsc',
        test: 'npm run lint && vitest run',
      }),
      '.github/workflows/autofix.yml': workflow({ autofix: ['npm run lint:fix'] }),
      [CI]: workflow({ ci: ['npm i -g corepack', 'npm ci', 'npm run lint', 'npm run build', 'npx vitest --coverage'] }),
    },
    'npm test',
  ],
  [
    'a command in a variable, beside cross-compiles and a fuzzer',
    {
      ...CARGO,
      'fuzz/Cargo.toml': '',
      [CI]: workflow({
        test: {
          env: { TOOL: 'cargo', FLAGS: null },
          strategy: { matrix: { include: [{ target: 'riscv64' }, { name: 'plain' }] } },
          steps: [
            { if: "matrix.target != ''", run: `cross test --target ${expression('matrix.target')}` },
            { if: "matrix.target == ''", run: `${expression('env.TOOL')} test --workspace ${expression('env.FLAGS')}` },
            '$TOOL test --lib one_case',
          ],
        },
        style: ['cargo fmt --check', 'cargo check --target wasm32-wasip1'],
        fuzz: [{ run: 'cargo check', 'working-directory': 'fuzz' }],
      }),
    },
    'cargo fmt --check && cargo test --workspace',
  ],
  [
    'jobs side by side',
    inCi({ test: ['npm test'], lint: ['npm run lint'], e2e: ['npm run test:e2e'] }),
    'npm run lint && npm test',
  ],
  [
    'a build before the tests',
    inCi({ test: ['npm run build', 'npm test', 'npm run lint'] }),
    'npm run build && npm run lint && npm test',
  ],
  ['a build after them', inCi({ test: [...CORE, 'npm run build'] }), FOLLOWED],
  [
    'a script of many lines',
    inCi({
      test: [
        '# Check\nsudo apt-get install x\nnpm run \\\n  lint\nif [ -n "$X" ]; then\n  npm run types\nfi\nnpm run test:core 2>&1 | tee log\n',
      ],
    }),
    FOLLOWED,
  ],
  ['pushes', inCi({ test: CORE }, { on: { push: { branches: ['main'] } } }), FOLLOWED],
  ['tags only', inCi({ test: CORE }, { on: { push: { tags: ['v*'] } } }), USUAL],
  ['a schedule', inCi({ test: CORE }, { on: { schedule: [{ cron: '0 0 * * *' }] } }), USUAL],
  ['a release', { ...NODE, '.github/workflows/release.yml': workflow({ test: CORE }) }, USUAL],
  ['Windows', inCi({ test: { 'runs-on': 'windows-latest', steps: CORE } }), USUAL],
  ['a job for tags', inCi({ test: { if: "startsWith(github.ref, 'refs/tags/')", steps: CORE } }), USUAL],
  ['a job that may fail', inCi({ test: { 'continue-on-error': true, steps: CORE } }), USUAL],
  [
    'a condition that only GitHub can decide',
    inCi({ test: { if: "needs.changes.outputs.code == 'true'", steps: CORE } }),
    FOLLOWED,
  ],
  [
    'a matrix',
    inCi({
      test: {
        'runs-on': expression('matrix.os'),
        strategy: {
          matrix: {
            os: ['windows-latest', 'ubuntu-latest'],
            task: ['types', 'lint'],
            exclude: [{ task: 'types' }],
            include: [{ os: 'ubuntu-latest', suite: 'core' }],
          },
        },
        steps: [`npm run ${expression('matrix.task')}`, `npm run test:${expression('matrix.suite')}`],
      },
    }),
    FOLLOWED,
  ],
  ['an argument that is unknown', inCi({ test: [`npx jest ${expression('steps.files.outputs.list')}`] }), USUAL],
  [
    'a reusable workflow',
    {
      ...inCi({ call: { uses: './.github/workflows/shared.yml', with: { suite: 'core' } } }),
      '.github/workflows/shared.yml': workflow(
        { test: [`npm run ${expression('inputs.check')}`, `npm run test:${expression('inputs.suite')}`] },
        { on: { workflow_call: { inputs: { check: { default: 'lint' } } } } },
      ),
    },
    FOLLOWED,
  ],
  [
    'a composite action',
    {
      ...inCi({ test: [{ uses: './.github/actions/prove', with: { suite: 'core' } }] }),
      '.github/actions/prove/action.yml': {
        runs: {
          using: 'composite',
          steps: [{ run: 'npm run lint' }, { run: `npm run test:${expression('inputs.suite')}` }],
        },
      },
    },
    FOLLOWED,
  ],
  [
    'folders',
    {
      'api/go.mod': '',
      'api/a_test.go': '',
      'web/package.json': NODE['package.json'],
      [CI]: workflow({
        web: { defaults: { run: { 'working-directory': './web/' } }, steps: CORE },
        api: [
          { run: 'go vet ./...', 'working-directory': 'api' },
          'cd api && go test -race -coverprofile=cover.out ./...',
        ],
      }),
    },
    `(cd api && go vet ./... && go test -race ./...) && (cd web && ${FOLLOWED})`,
  ],
  ['a stack that CI forgets', { ...inCi({ test: CORE }), ...CARGO }, `${FOLLOWED} && cargo test`],
  [
    'variables that the code reads, but no address or secret',
    {
      ...inCi({
        test: {
          env: {
            TZ: 'Asia/Tokyo',
            MODE: 'a b',
            UNREAD: '1',
            DATABASE_URL: 'postgres://localhost',
            KEY: expression('secrets.KEY'),
          },
          steps: CORE,
        },
      }),
      'a.js': 'const { MODE, DATABASE_URL, KEY } = process.env;',
    },
    "npm run lint && TZ=Asia/Tokyo MODE='a b' npm run test:core",
  ],
  [
    'a cross-compile by variable',
    { ...GO, [CI]: workflow({ test: [{ run: 'go test -short ./...', env: { GOARCH: '386' } }] }) },
    'go vet ./... && go test ./...',
  ],
  [
    'an upload among the goals',
    { 'pom.xml': '', [CI]: workflow({ build: ['mvn -B verify sonar:sonar', 'mvn deploy -DskipTests'] }) },
    'mvn -B verify',
  ],
  [
    'suites that a matrix spreads',
    {
      ...npm({ 'test:a': 'jest a', 'test:b': 'jest b' }),
      [CI]: workflow({
        test: { strategy: { matrix: { suite: ['a', 'b'] } }, steps: [`npm run test:${expression('matrix.suite')}`] },
      }),
    },
    'npm run test:a && npm run test:b',
  ],
  [
    'a job for one package, before the job for all',
    {
      ...GO,
      'sub/a_test.go': '',
      [CI]: workflow({ sub: [{ run: 'go test ./...', 'working-directory': 'sub' }], whole: ['go test -race ./...'] }),
    },
    'go vet ./... && go test -race ./...',
  ],
  ['a check of the package that is built last', inCi({ test: [...CORE, 'npm run build', 'npm run types'] }), FOLLOWED],
  [
    'a check that needs the build',
    inCi({ test: ['npm test'], lint: ['npm run build', 'npm run types'] }),
    'npm run build && npm run types && npm test',
  ],
  [
    'the same tests again for coverage, and timings',
    {
      ...npm({ test: 'jest && node more.js', coverage: 'jest --coverage', 'test:perf': 'node time.js' }),
      [CI]: workflow({ test: ['npm test', 'npm run coverage', 'npm run test:perf'] }),
    },
    'npm test',
  ],
  [
    'a switch for tests that change the machine',
    { ...inCi({ test: { env: { TRY_INSTALL: '1' }, steps: CORE } }), 'a.js': 'process.env.TRY_INSTALL' },
    FOLLOWED,
  ],
  [
    'a trial of another package manager',
    { 'package.json': NODE['package.json'], [CI]: workflow({ test: CORE, other: ['pnpm install'] }) },
    FOLLOWED,
  ],
  [
    'a deep folder',
    { 'a/b/c/go.mod': '', 'a/b/c/a_test.go': '', [CI]: workflow({ test: ['cd a/b/c && go test ./...'] }) },
    '(cd a/b/c && go vet ./... && go test ./...)',
  ],
  ['a broken workflow', { ...NODE, [CI]: 'jobs: [' }, USUAL],
  ['a workflow nested without end', { ...NODE, [CI]: '['.repeat(100_000) }, USUAL],
  [
    'a byte order mark and CRLF',
    {
      ...NODE,
      [CI]: '\ufeffon: push\r\njobs:\r\n  a:\r\n    steps:\r\n      - run: |\r\n          npm run \\\r\n          lint\r\n          npm run test:core\r\n',
    },
    FOLLOWED,
  ],
])('a workflow with %s', async (_, files, verify) => {
  expect(await verifyOf(files)).toBe(verify);
});

test.each([
  ['a lint script that fixes', npm({ lint: 'eslint --fix .', test: 'jest' }), 'npm test'],
  ['a fixer before the tests', npm({ pretest: 'prettier -w .', test: 'jest --ci' }), 'npx jest --ci'],
  [
    'a fixer behind a script runner',
    npm({ test: 'run-s test:*', 'test:style': 'prettier --write .', 'test:code': 'jest' }),
    'npx jest',
  ],
  [
    'a fixer by argument',
    { ...NODE, [CI]: workflow({ test: ['npm run lint -- --fix', 'npm run types', 'npm test'] }) },
    'npm run types && npm test',
  ],
  ['a fixer known only by its name', npm({ test: 'npm run format && jest', format: 'node tidy.js' }), 'npx jest'],
  [
    'a fixer in a shell script',
    { ...npm({ test: './prove.sh' }), 'prove.sh': '#!/bin/sh\nnpx eslint --fix .\nnpx jest "$@"\n' },
    'npx jest',
  ],
  [
    'a fixer among the prerequisites',
    { ...GO, Makefile: 'FMT ?= gofmt -w\nFLAGS := -race\ntest: fmt\n\tgo test $(FLAGS) ./...\nfmt:\n\t@$(FMT) .\n' },
    'go vet ./... && go test ./...',
  ],
  [
    'a formatter that only checks',
    { ...GO, Makefile: 'test: fmt\n\tgo test ./...\nfmt:\n\ttest -z "$$(gofmt -l .)"\n' },
    'go vet ./... && make test',
  ],
  [
    'a linter that is set to fix',
    { ...PYTEST, 'uv.lock': 'name = "ruff"\nname = "pytest"\n', 'pyproject.toml': '[tool.ruff]\nfix = true\n' },
    'uv run ruff check . --no-fix && uv run pytest',
  ],
  [
    'an install for a fixture',
    { ...npm({ test: 'jest && npm install --prefix fixture && node fixture/a.js' }), 'fixture/a.js': '' },
    'npx jest',
  ],
  ['a coverage upload', npm({ test: 'jest && codecov' }), 'npx jest'],
  ['a report that git would show', { ...npm({ test: 'jest --coverage' }), '.gitignore': 'node_modules' }, 'npx jest'],
  ['a runner that watches by default', npm({ test: 'vitest' }), 'CI=true npm test'],
  ['a runner that is told to watch', npm({ test: 'jest --watchAll --silent' }), 'npx jest --silent'],
  ['a second script that does not watch', npm({ test: 'jest --watch', 'test:ci': 'jest --ci' }), 'npm run test:ci'],
  ['lint inside the tests', npm({ lint: 'eslint .', pretest: 'npm run lint', test: 'jest' }), 'npm test'],
])('scripts with %s', async (_, files, verify) => {
  expect(await verifyOf(files)).toBe(verify);
});
