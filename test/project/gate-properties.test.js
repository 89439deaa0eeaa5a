import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { seeded } from '../support/arbitraries.js';
import { CI, npm, ProjectSandbox, workflow } from '../support/gates.js';

const TESTS = ['jest', 'vitest run', 'jest --watch'];
const FIXERS = ['eslint --fix .', 'prettier --write .', 'prettier -w src'];
const OTHERS = ['eslint .', 'prettier --check .', 'tsc', 'tsc --noEmit', 'codecov', 'echo done'];
const NAMES = ['test', 'pretest', 'lint', 'check', 'build', 'test:unit', 'format'];

/** A script calls only those after it, so that each ends. */
const scripts = fc.record(
  Object.fromEntries(
    NAMES.map((name, at) => {
      const calls = NAMES.slice(Math.max(at + 1, 2)).map((later) => `npm run ${later}`);
      const command = fc.constantFrom(...TESTS, ...FIXERS, ...OTHERS, ...calls);
      return [name, fc.array(command, { minLength: 1, maxLength: 3 }).map((commands) => commands.join(' && '))];
    }),
  ),
);
const step = fc.constantFrom(
  ...NAMES.map((name) => `npm run ${name}`),
  ...[...TESTS, ...FIXERS].map((tool) => `npx ${tool}`),
);
const jobs = fc.dictionary(fc.constantFrom('test', 'lint', 'other'), fc.array(step, { maxLength: 4 }));

/** What a real shell runs for a command, with functions in place of the programs. */
function programsRunBy(command, all) {
  const cases = Object.entries(all).map(
    ([name, text]) => `${name}) ${name === 'test' ? 'script pretest; ' : ''}${text};;`,
  );
  const tools = ['jest', 'vitest', 'eslint', 'prettier', 'tsc', 'codecov'].map(
    (tool) => `${tool}() { echo ${tool} "$@"; }`,
  );
  const shell = [
    ...tools,
    `script() { case $1 in ${cases.join(' ')} esac; }`,
    'npm() { [ "$1" = run ] && shift; script "$1"; }',
    'npx() { "$@"; }',
    command,
  ];
  const { status, stdout } = spawnSync('/bin/sh', ['-c', shell.join('\n')], { encoding: 'utf8', env: {} });
  expect(status).toBe(0);
  return stdout;
}

test('every proposal runs tests, and none runs a fixer, a watcher or an upload', () => {
  const box = new ProjectSandbox({ ...npm({}), [CI]: '' });
  const check = (all, ci) => {
    box.write('package.json', JSON.stringify(npm(all)['package.json']));
    box.write(CI, stringify(workflow(ci)));
    const { proposals } = box;
    if (/jest|vitest/.test(programsRunBy('npm test', all))) expect(proposals).not.toEqual([]);
    expect(proposals.length).toBeLessThan(4);
    for (const { verify } of proposals) {
      const ran = programsRunBy(verify, all);
      expect(ran, verify).toMatch(/^(jest|vitest)/m);
      expect(ran, verify).not.toMatch(/--fix|--write| -w |--watch|codecov/);
    }
  };
  fc.assert(fc.property(scripts, jobs, check), seeded(100));
});

test('no text in a workflow, a script or a Makefile stops it, or gets a control character into a gate', () => {
  const box = new ProjectSandbox({ ...npm({}), [CI]: '', Makefile: '' });
  const pieces = [
    ...'()\'"`\\\n\t;|&#=%:* \x1b',
    '$(',
    '${',
    '${{',
    '}}',
    'make test',
    'npm test',
    'npx jest ',
    'cd ',
    'test:',
    'constructor',
    '--filter ',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(''));
  const check = (script, run, makefile, fields) => {
    box.write('package.json', JSON.stringify(npm({ test: script })['package.json']));
    box.write(CI, stringify(workflow({ test: { ...fields, steps: [run] } })));
    box.write('Makefile', makefile);
    for (const { verify } of box.proposals) {
      expect(verify).not.toMatch(/\p{C}/u);
      expect(spawnSync('/bin/sh', ['-n', '-c', verify]).status, verify).toBe(0);
    }
  };
  const fields = fc.dictionary(
    fc.constantFrom('if', 'env', 'strategy', 'defaults', 'uses'),
    fc.oneof(text, fc.jsonValue()),
  );
  fc.assert(fc.property(text, text, text, fields, check), seeded(150));
});
