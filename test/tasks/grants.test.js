import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 120_000 });

/** Asks as the worker in this worktree would. */
async function request(box, dir, ...paths) {
  const args = ['request-scope', '--why', 'It is needed', '--', ...paths];
  const { stdout, stderr, exitCode } = await box.run(args, { cwd: dir, env: { CREW_AGENT: 'flint' } });
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

test('an install and a formatter cost the person nothing, and the reviewer and the card show why', async () => {
  const install = 'echo "{}" > package.json && echo "{}" > package-lock.json && echo tidy > b.txt';
  const turns = {
    'task-001': [
      `echo good > a.txt && ${install} && crew done`,
      'crew request-scope package.json --why "Needs left-pad" > ../said && crew request-scope b.txt --why "Formatted" && crew done',
    ],
    'review-001.1': [PASS],
  };
  const box = new Staffed({ turns });
  for (const file of ['package.json', 'package-lock.json', 'b.txt']) box.write(file, '');
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message', 'Add files');
  await box.crew('approve', '1', '--yes', '--run');
  await box.reaches('001', { waitsFor: 'merge', note: expect.stringContaining('warning'), touchCount: 1 });

  expect(box.prompts('task-001')).toHaveLength(2);
  expect(box.prompts('task-001')[1]).toMatch(
    /b\.txt, package-lock\.json, package\.json.*request-scope.*granted at once/,
  );
  expect(box.read('../said')).toMatch(/^Granted: package\.json, package-lock\.json\. Go on\.\nOutside .*: b\.txt\./);
  const card = await box.crew('card', '1');
  for (const text of [card, box.prompts('review-001.1')[0]]) {
    expect(text).toContain('package.json, package-lock.json: Needs left-pad');
    expect(text).toContain('b.txt: Formatted');
    expect(text).toMatch(/can change what is installed or tested: package\.json, package-lock\.json$/m);
  }
  await box.crew('merge', '1', '--yes');
  expect(box.read('b.txt')).toBe('tidy\n');
  expect(await box.crew('card', '1')).toContain('Touches   2: approval, merge\n');
});

test('a file is granted by its name in the worktree, however it is written', async () => {
  const box = new TaskSandbox({}, { '.gitignore': '*.log\n', 'kept.log': '' });
  const { dir } = await box.started();
  const named = [join(dir, 'src/b.txt'), './src/../new/c.txt', '/README.md', 'app/[id]/page.tsx', ':x', 'kept.log'];
  const granted = ['src/b.txt', 'new/c.txt', 'README.md', 'app/[id]/page.tsx', ':x', 'kept.log', 'vitest.config.ts'];
  expect(await request(box, dir, ...named, 'src/a.txt', 'vitest.config.ts')).toContain('Granted');
  expect(await request(box, dir, 'src/b.txt')).toContain('already');
  expect(await box.json('card', '1')).toMatchObject({
    waitsFor: null,
    terms: { files: ['src/a.txt', ...granted] },
    grants: [{ paths: granted, why: 'It is needed', notable: ['vitest.config.ts'] }],
  });
});

test('whatever is not harmless waits for the person, with the cause', async () => {
  const files = { '.gitignore': '.env\nbuild/\n', 'AGENTS.md': 'See @docs/more.md\n', 'docs/rules.md': '' };
  const box = new TaskSandbox({ projectBrief: 'docs/brief.md', tasksDir: 'work' }, files);
  const { dir } = await box.started();
  await box.started({ title: 'Other', files: ['lib/', 'src/b.txt'] });
  await box.crew('approve', (await box.draft({ title: 'Next', files: ['next.txt'] })).id, '--yes');
  box.git('config', 'core.hooksPath', 'tools/hooks');
  box.git('init', '--quiet', join(dir, 'vendor'));
  for (const [link, target] of Object.entries({ 'CLAUDE.md': 'docs/rules.md', door: 'src', out: box.home }))
    symlinkSync(target, join(dir, link));
  box.edit({ '.gitignore': '' }, dir);
  const causes = {
    'is a folder': ['src', 'new/', '.', dir],
    'is a pattern': ['src/*.txt', '{x,y}.txt'],
    'is outside the worktree': ['../x.txt', 'src/../../x.txt', join(box.home, 'x.txt'), join(box.repo, 'README.md')],
    'is a link, or behind one': ['CLAUDE.md', 'door/c.txt', 'out/x.txt'],
    'is in another repository': ['vendor/x.txt'],
    'is ignored by git': ['.env', '.ENV', 'build/x.js'],
    'belongs to task 002': ['lib/x.js', 'SRC/B.txt'],
    'belongs to task 003': ['next.txt'],
    "is crew's configuration": ['.claude/crew.config.json', 'work/002-other.md', 'docs/brief.md', '.crew/x'],
    'is part of CI': ['.github/workflows/ci.yml', 'src/../.GitHub/workflows/x.yml', '.gitlab-ci.yml', 'Jenkinsfile'],
    'is a hook': ['.husky/pre-commit', 'lefthook.yml', 'tools/hooks/pre-push', '.gitattributes', '.git'],
    "is a client's": [
      'web/agents.md',
      '.mcp.json',
      '.claude/skills/x.md',
      'opencode.json',
      'docs/rules.md',
      'docs/more.md',
    ],
  };
  for (const [cause, paths] of Object.entries(causes)) {
    const said = await request(box, dir, 'fine.txt', ...paths);
    const { question, terms, waitsFor } = await box.json('card', '1');
    expect([waitsFor, terms.files, question.paths[0]], cause).toEqual(['answer', ['src/a.txt'], 'fine.txt']);
    for (const path of question.paths.slice(1)) expect(said).toContain(`${path} ${cause}`);
  }
  expect(await box.crew('card', '1')).toContain('That is for you to allow, because web/agents.md is');
  await box.crew('reply', '1', '--grant');
  expect(await box.crew('card', '1')).toContain('docs/more.md (by the person): It is needed');
});

test('of two tasks that ask for a file at once, one gets it; a task that comes after is no obstacle', async () => {
  const box = new TaskSandbox();
  const tasks = [await box.started(), await box.started({ title: 'Other', files: ['src/b.txt'] })];
  const said = await Promise.all(tasks.map(({ dir }) => request(box, dir, 'README.md')));
  expect(said.map((text) => text.startsWith('Granted')).sort()).toEqual([false, true]);
  await box.crew('approve', (await box.draft({ files: ['later.txt'], fields: 'after: [1]\n' })).id, '--yes');
  expect(await request(box, tasks[0].dir, 'later.txt')).toContain('Granted');
});

test("the gate's complaint tells what would need the person from what would not", async () => {
  const box = new TaskSandbox();
  const { dir } = await box.started();
  box.edit({ 'AGENTS.md': 'Tidy\n', 'src/b.txt': 'tidy\n' }, dir);
  expect(await box.refused(['done', '1'])).toMatch(
    /undo them if you can: AGENTS\.md is [^,]*\. The others are granted/,
  );
});

test('with scopeRequests at ask, a harmless request waits too', async () => {
  const box = new TaskSandbox({ scopeRequests: 'ask' });
  const { dir } = await box.started();
  expect(await request(box, dir, 'src/b.txt')).toContain('The person has been asked. End your turn');
  expect(await box.json('card', '1')).toMatchObject({ waitsFor: 'answer', grants: [] });
  box.configure({ scopeRequests: 'never' });
  expect(await box.refused(['board'])).toContain('scopeRequests');
});
