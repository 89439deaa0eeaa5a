import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CREW, Sandbox } from '../support/sandbox.js';

const CONFIG = '.claude/crew.config.json';
const commit = (box, message) => box.git('commit', '--quiet', '--allow-empty', '--message', message);

/** A repository whose `make test` runs this script, with crew where its git hooks find it. */
function repository(script = 'exit 0', subject = 'Begin') {
  const box = new Sandbox();
  box.write('../bin/make', `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  symlinkSync(CREW, join(box.bin, 'crew'));
  box.write('Makefile', 'test:\n');
  box.git('add', '--all');
  commit(box, subject);
  return box;
}

test('init tries verify, satisfies doctor, and changes nothing the second time', async () => {
  const box = repository('echo "$1" >> ../ran');
  box.write('.claude/settings.json', '{\n  // Mine.\n  "model": "opus"\n}\n');
  await box.crew('init', '--yes');
  expect(JSON.parse(box.read(CONFIG))).toMatchObject({ project: 'atlas', verify: 'make test', baseBranch: 'main' });
  expect(box.read('.claude/settings.json')).toMatch(/Mine\.[\s\S]*"opus"[\s\S]*crew hook scope/);
  expect(JSON.parse(box.read('.claude/crew/config.schema.json')).properties).toHaveProperty('verify');
  expect((await box.json('doctor')).ok).toBe(true);
  expect([(await box.json('init')).changes, box.read('../ran')]).toEqual([[], 'test\n']);
});

test('a verify that fails is not saved, and doctor names every fault at once', async () => {
  const box = repository('exit 1');
  expect(await box.crew('init', '--yes')).toContain('`make test` did not pass');
  box.write(CONFIG, JSON.stringify({ ...JSON.parse(box.read(CONFIG)), baseBranch: 'trunk', reviewRonds: 3 }));
  const { exitCode, stdout } = await box.run(['doctor']);
  expect(exitCode).not.toBe(0);
  expect(stdout).toMatch(/reviewRonds.*reviewRounds[\s\S]*verify is not set[\s\S]*trunk does not exist/);
});

test('sections are chosen by name', async () => {
  const box = repository();
  expect((await box.run(['init', '--only', 'hoks'])).stderr).toContain('"hooks"');
  await box.crew('init', '--only', 'brief,template');
  expect([CONFIG, '.claude/crew/project.md'].map((path) => existsSync(join(box.repo, path)))).toEqual([false, true]);
  await box.crew('init', '--without', 'hooks', 'scope');
  expect([CONFIG, '.claude/settings.json'].map((path) => existsSync(join(box.repo, path)))).toEqual([true, false]);
  expect(box.git('config', '--list')).not.toContain('hookspath');
});

test('init writes the harness, and even --force keeps what was filled in', async () => {
  const box = repository();
  expect(await box.crew('init', '--only', 'harness')).toContain('project.md, rules.md, architecture.md');
  box.write('.claude/harness/rules.md', 'Mine.');
  await box.crew('init', '--only', 'harness', '--force');
  expect(box.read('.claude/harness/rules.md')).toBe('Mine.');
});

test('a commit convention is enforced only where the history keeps one', async () => {
  const [plain, conventional] = [repository(), repository('exit 0', 'feat: begin')];
  for (const box of [plain, conventional]) await box.crew('init');
  commit(plain, 'Whatever I like');
  expect(() => commit(conventional, 'Whatever I like')).toThrow('breaks the convention');
  commit(conventional, 'fix: mend it');
});

test.each([[[]], [['--global']]])("after init %j, the repository's own hooks still run", async (flags) => {
  const box = repository();
  box.write('.git/hooks/pre-commit', '#!/bin/sh\necho my hook refuses; exit 1\n', { mode: 0o755 });
  await box.crew('init', ...flags);
  expect(box.git('config', '--list')).not.toContain('hookspath');
  expect(() => commit(box, 'Go on')).toThrow('my hook refuses');
});

test.each([['--local'], ['--global']])("init leaves someone else's %s hooks folder in force", async (scope) => {
  const box = repository();
  box.git('config', scope, 'core.hooksPath', '.husky');
  await box.crew('init');
  expect(box.git('config', 'core.hooksPath')).toBe('.husky');
});
