import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CI, ProjectSandbox, workflow } from '../support/gates.js';

vi.setConfig({ testTimeout: 60_000 });

const CONFIG = '.claude/crew.config.json';
const SOURCE = { 'src/two.js': 'exports.two = 2;\n' };
const loading = (path) => `process.exit(require(${JSON.stringify(path)}).two - 2);\n`;
const configOf = (box) => JSON.parse(box.read(CONFIG));

/** An npm project with no dependencies, whose `npm` only runs scripts. */
function project(scripts, files) {
  const box = new ProjectSandbox({
    'package.json': { scripts },
    ...SOURCE,
    'test/two.js': loading('../src/two.js'),
    ...files,
  });
  const npm = `#!/usr/bin/env node
const script = require(process.cwd() + '/package.json').scripts[process.argv.slice(2).filter((word) => word !== 'run')[0]];
process.exit(script ? require('node:child_process').spawnSync(script, { shell: true, stdio: 'inherit' }).status : 0);
`;
  for (const tool of ['mkdir', 'cp']) box.link(tool);
  box.write('../bin/npm', npm, { mode: 0o755 });
  return box;
}

function commit(box, files) {
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  box.git('add', '--', ...Object.keys(files));
  box.git('commit', '--quiet', '--message', 'Go on');
}

test('the trial passes in a fresh worktree, fails there with spoilt sources, and leaves nothing', async () => {
  const box = project({ test: 'node test/two.js' });
  box.write('src/two.js', 'not committed');
  const before = readdirSync(dirname(box.repo));
  expect(await box.crew('init', '--yes')).toContain('failed once the sources there were spoilt');
  expect(configOf(box).verify).toBe('npm test');
  expect(box.read('src/two.js')).toBe('not committed');
  expect(readdirSync(dirname(box.repo))).toEqual(before);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect((await box.json('doctor')).ok).toBe(true);
});

test('tests that need an ignored file fail the trial, and init finds the gate once that is mended', async () => {
  const box = project({ test: 'node test/two.js && cat dist/key' });
  box.write('dist/key', 'key');
  expect(await box.crew('init', '--yes')).toMatch(/verify is not set[\s\S]*dist\/key[\s\S]*\.worktreeinclude/);
  box.write(CONFIG, box.read(CONFIG).replace('{', '{ // Mine.'));
  box.write('.worktreeinclude', 'dist/key\n');
  expect(await box.crew('init', '--yes')).toContain('which passed');
  expect(box.read(CONFIG)).toMatch(/Mine\.[\s\S]*"verify": "npm test"/);
});

test('where the linter fails on the base, the tests alone are the gate', async () => {
  const box = project(
    { lint: 'eslint .', test: 'node test/two.js' },
    { [CI]: workflow({ ci: ['npm run lint', 'npm test'] }) },
  );
  expect(await box.crew('init', '--yes')).toContain('`npm run lint && npm test` was tried first');
  expect(configOf(box).verify).toBe('npm test');
});

test("a terminal shows the commands, a failure's end and each result, but no passing output", async () => {
  const box = project(
    { lint: 'eslint .', test: 'echo tick; node test/two.js' },
    { [CI]: workflow({ ci: ['npm run lint', 'npm test'] }) },
  );
  box.write('.git/hooks/pre-commit', '#!/bin/sh\n');
  const terminal = box.open(['init', '--yes'], { cols: 200, rows: 50 });
  await terminal.shows('Commit .claude/');
  expect(terminal.text).toMatch(
    /eslint.*\n.*exit code 127[\s\S]*\$ npm test\nIt passed\..*\nThey failed, as they should\.\n[\s\S]*git hook commit-msg in/,
  );
});

test('a gate that tests the main checkout is named on every card, though its linter would fail', async () => {
  const box = project({ lint: 'node --check src/two.js', test: 'node test/two.js' });
  commit(box, { 'test/two.js': loading(join(box.repo, 'src/two.js')) });
  expect(await box.crew('init', '--yes')).toContain('also passed with every source file spoilt');
  await box.crew('spec', 'Change it', '--files', 'src/two.js');
  expect(await box.crew('card', '1')).toContain('The gate proves nothing');
  expect((await box.run(['doctor'])).stdout).toContain('The gate proves nothing');

  commit(box, { 'test/two.js': loading('../src/two.js') });
  expect(await box.crew('init', '--yes')).toContain('failed once the sources there were spoilt');
  expect(await box.crew('card', '1')).not.toContain('proves nothing');
  expect((await box.json('doctor')).ok).toBe(true);
});

test('tests of what the install builds count as tests of the sources', async () => {
  const box = project(
    { ci: 'mkdir -p dist && cp src/two.js dist/', test: 'node test/two.js' },
    { 'package-lock.json': '{}', 'test/two.js': loading('../dist/two.js') },
  );
  box.write('package.json', box.read('package.json').replace('{', '{"dependencies":{"a":"1"},'));
  commit(box, { 'package.json': box.read('package.json') });
  expect(await box.crew('init', '--yes')).toContain('failed once the sources there were spoilt');
});

test('a source file that is a link is spoilt without its target', async () => {
  const box = project({ test: 'node test/two.js' });
  box.write('../outside.js', 'mine');
  symlinkSync(join(box.repo, '../outside.js'), join(box.repo, 'src/link.js'));
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message', 'Link');
  expect(await box.crew('init', '--yes')).toContain('failed once');
  expect(box.read('../outside.js')).toBe('mine');
});

test('files that the tests leave behind are named before any task fails for them', async () => {
  const box = project({ test: 'node test/two.js > report.txt' });
  expect(await box.crew('init', '--yes')).toContain('It changes report.txt');
  expect(existsSync(join(box.repo, 'report.txt'))).toBe(false);
});

test('doctor names a configured gate that leaves out the tests', async () => {
  const box = project({ lint: 'eslint .', 'lint:fix': 'eslint --fix .', test: 'node test/two.js' });
  await box.crew('init');
  const withGate = async (verify) => {
    box.write(CONFIG, JSON.stringify({ ...configOf(box), verify }));
    return (await box.run(['doctor'])).stdout;
  };
  expect(await withGate('npm run lint:fix && npm run lint')).toContain("runs none of the project's tests");
  for (const verify of ['npm test', './my-own-tests', 'grep 2 src/two.js'])
    expect(await withGate(verify)).not.toContain('runs none');
});

test('a gate without the tests is named on the card and by init, which replaces it only after a yes', async () => {
  const box = project({ typecheck: 'tsc', test: 'node test/two.js' });
  box.write('../bin/tsc', '#!/bin/sh\n', { mode: 0o755 });
  commit(box, { [CONFIG]: JSON.stringify({ project: 'atlas', verify: 'npm run typecheck' }) });
  expect(await box.crew('init')).toMatch(/runs none of the project's tests. This would: .*npm test/);
  expect(configOf(box).verify).toBe('npm run typecheck');
  await box.crew('spec', 'Change it', '--files', 'src/two.js');
  expect(await box.crew('card', '1')).toContain("The gate runs none of the project's tests");

  expect(await box.crew('init', '--yes')).toContain('failed once the sources there were spoilt');
  expect(configOf(box).verify).toBe('npm run typecheck && npm test');
  expect(await box.crew('card', '1')).not.toContain('runs none');
});

test('each tested component that verify leaves out gets a check, which init shows and tries', async () => {
  const component = (dir, fields, source = SOURCE['src/two.js']) => ({
    [`${dir}/package.json`]: { scripts: { test: 'node test.js' }, ...fields },
    [`${dir}/two.js`]: source,
    [`${dir}/test.js`]: loading('./two.js'),
  });
  const dirs = ['api', 'admin-tools', 'services/billing/worker', 'examples/a', 'api/test/fixtures/b'];
  const box = project(
    {},
    {
      ...Object.assign({}, ...dirs.map((dir) => component(dir))),
      ...component('website', { dependencies: { a: '1' } }),
      'website/package-lock.json': '{}',
      ...component('docs', {}, 'exports.two = 3;'),
    },
  );
  const terminal = box.open(['init', '--only', 'config']);
  await terminal.shows('For a change in website/');
  terminal.pty.write('y\n');
  await terminal.shows('Nothing tests docs/');
  await terminal.exited;
  const { verify, checks } = configOf(box);
  expect(verify).toBe('(cd api && npm test)');
  expect(checks).toEqual([
    { paths: ['admin-tools/'], command: '(cd admin-tools && npm test)' },
    { paths: ['services/billing/worker/'], command: '(cd services/billing/worker && npm test)' },
    { paths: ['website/'], command: '(cd website && npm ci) && (cd website && npm test)' },
  ]);
});
