import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { matchesEntry } from '../../src/base/glob.ts';
import { fitDiff } from '../../src/protocol/fit-diff.ts';
import { parseTaskFile } from '../../src/tasks/task-file.ts';
import { checkRun, GitHub } from '../support/github.js';
import { PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const CLOSE = ['close', '1', '--yes'];
const SEEDED = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) };

describe('a commit that was taken off the base', () => {
  const REMOVALS = {
    reset: (box) => box.git('reset', '--quiet', '--keep', 'HEAD^'),
    amend(box) {
      box.git('rm', '--quiet', 'src/secret.txt');
      box.git('commit', '--quiet', '--amend', '--no-edit');
    },
  };
  async function started(config) {
    const box = new TaskSandbox(config);
    box.commit({ 'src/secret.txt': 'SECRET\n', 'README.md': 'Later\n' });
    return [box, await box.started({ files: ['src/'] })];
  }
  const holdsSecret = (box, ref = 'main') => box.git('log', '--oneline', ref, '--', 'src/secret.txt') !== '';

  test.each(Object.keys(REMOVALS))('by %s after the review does not come back', async (how) => {
    const [box, task] = await started();
    await box.pass(task, { 'src/a.txt': 'two\n' });
    REMOVALS[how](box);
    expect(await box.json('card', '1')).toMatchObject({ changed: ['src/a.txt'] });
    await box.crew(...CLOSE);
    expect([holdsSecret(box), box.read('src/a.txt')]).toEqual([false, 'two\n']);
  });

  test.each(Object.keys(REMOVALS))("by %s during the work is no part of the task's diff", async (how) => {
    const [box, task] = await started();
    REMOVALS[how](box);
    box.commit({ 'src/b.txt': 'two\n' });
    box.git('-C', task.dir, 'merge', '--quiet', '--no-edit', 'main');
    await box.pass(task, { 'src/a.txt': 'two\n' });
    expect(await box.json('card', '1')).toMatchObject({ changed: ['src/a.txt'] });
    await box.crew(...CLOSE);
    expect(holdsSecret(box)).toBe(false);
  });

  test('leaves the worktree when a conflict brings the base in', async () => {
    const [box, task] = await started();
    await box.pass(task, { 'src/a.txt': 'two\n' });
    REMOVALS.reset(box);
    box.commit({ 'src/a.txt': 'theirs\n' });
    expect(await box.refused(CLOSE)).toContain('conflicts');
    expect(existsSync(join(task.dir, 'src/secret.txt'))).toBe(false);
    await box.pass(task, { 'src/a.txt': 'both\n' });
    await box.crew(...CLOSE);
    expect([holdsSecret(box), box.read('src/a.txt')]).toEqual([false, 'both\n']);
  });

  test('is not pushed again', async () => {
    const box = new TaskSandbox({ landing: 'pull-request' });
    const hub = new GitHub(box);
    hub.push('main', { 'src/secret.txt': 'SECRET\n' });
    const task = await box.reviewed();
    hub.git('update-ref', 'refs/heads/main', 'main^');
    await box.crew(...CLOSE);
    expect(hub.git('log', '--format=', '--name-only', `main..${task.branch}`)).toBe('src/a.txt');
  });

  test('stops a task that version 0.1.0 had stamped', async () => {
    const [box, task] = await started();
    await box.pass(task, { 'src/a.txt': 'two\n' });
    box.git('update-ref', '-d', `refs/crew/forks/${task.branch}`);
    REMOVALS.reset(box);
    expect(await box.refused(CLOSE)).toContain('taken off main');
  });
});

test.each([['merge'], ['pull-request']])(
  'a secret that was committed and removed does not land by %s',
  async (landing) => {
    const box = new TaskSandbox({ landing });
    const hub = new GitHub(box);
    const task = await box.started();
    box.commit({ 'src/a.txt': 'SECRET\n' }, task.dir);
    await box.pass(task, { 'src/a.txt': 'two\n' });
    await box.crew(...CLOSE);
    const history = landing === 'merge' ? box.git('log', '--patch', 'main') : hub.git('log', '--patch', '--all');
    expect([history.includes('+two'), history.includes('SECRET')]).toEqual([true, false]);
  },
);

test("a colleague's edit of a pushed line merges into the worktree, though the history went as one commit", async () => {
  const box = new TaskSandbox({ landing: 'pull-request' });
  const hub = new GitHub(box);
  const task = await box.started();
  box.commit({ 'src/a.txt': 'draft\n' }, task.dir);
  await box.pass(task, { 'src/a.txt': 'two\n' });
  await box.crew(...CLOSE);
  hub.push(task.branch, { 'src/a.txt': 'two, and theirs\n' });
  hub.update({ statusCheckRollup: [checkRun('test', 'FAILURE')] });
  await box.crew('sync');
  expect(box.git('show', `${task.branch}:src/a.txt`)).toBe('two, and theirs');
});

test("a member's second piece of work is judged without the first, which has landed", async () => {
  const box = new TaskSandbox();
  const { cwd } = await box.json('summon', 'sh', '--client', 'shell', '--worktree');
  for (const [id, text] of Object.entries({ 1: 'two\n', 2: 'three\n' })) {
    box.edit({ 'src/a.txt': text }, cwd);
    await box.crew('land', 'sh', '--yes');
    await box.crew('verdict', id, 'pass');
    await box.crew('close', id, '--yes');
    expect(box.read('src/a.txt')).toBe(text);
  }
});

describe("the reviewer's brief", () => {
  test.each([
    ['a lock file', 'package-lock.json'],
    ['any long file', 'data.csv'],
  ])('has the real change beside %s', async (_, name) => {
    const work = `seq 1000000000 1000800000 > ${name}; printf 'THE\\342\\200\\256CHANGE' > z.txt; crew done`;
    const box = new Staffed({
      tasks: [`files: [${name}, z.txt]`],
      turns: { 'task-001': [work], 'review-001.1': [PASS] },
    });
    await box.start();
    await box.reaches('001', { waitsFor: 'merge', diff: expect.stringContaining('CHANGE') });
    const [brief] = box.prompts('review-001.1');
    expect(brief).toContain('+THE<202e>CHANGE');
    expect(brief.replaceAll('\r', '\n')).toContain(`b/${name}\n… This file's change is too long`);
  });

  test('never loses a short file to a long one, nor grows past its limit', () => {
    const file = fc.record({ name: fc.constantFrom('a.js', 'yarn.lock', 'b.py'), lines: fc.nat(3000) });
    fc.assert(
      fc.property(fc.array(file, { minLength: 1, maxLength: 12 }), (files) => {
        const sections = files.map(
          ({ name, lines }, at) => `diff --git a/${at}/${name} b/${at}/${name}${'\n+x'.repeat(lines)}`,
        );
        const fitted = `${fitDiff(sections.join('\n'), 12_000)}\n`;
        expect(fitted.length).toBeLessThanOrEqual(12_001);
        for (const section of sections) {
          const isOwed = section.length < 700 && !section.includes('lock');
          expect(fitted).toContain(`${isOwed ? section : section.split('\n')[0]}\n`);
        }
      }),
      SEEDED,
    );
  });
});

describe('an entry of files:', () => {
  test.each([
    ['app/(auth)/**/*.tsx', 'app/(auth)/login/page.tsx', 'app/auth/login/page.tsx'],
    ['app/(shop)/[...slug]/*.tsx', 'app/(shop)/[...slug]/page.tsx', 'app/(shop)/s/page.tsx'],
    ['lib/[id]/*.tsx', 'lib/[id]/page.tsx', 'lib/i/page.tsx'],
    ['app/[[...all]]/*.ts', 'app/[[...all]]/route.ts', 'app/a]/route.ts'],
    ['app/**/[user-id]/', 'app/a/[user-id]/page.tsx', 'app/a/u/page.tsx'],
    ['app/@modal/(.)photo/*.tsx', 'app/@modal/(.)photo/page.tsx', 'app/@modal/.photo/page.tsx'],
    ['routes/[id=int]/+*.svelte', 'routes/[id=int]/+page.svelte', 'routes/i/+page.svelte'],
    ['routes/($lang).*.tsx', 'routes/($lang).about.tsx', 'routes/$lang.about.tsx'],
    ['pages/[id].{ts,tsx}', 'pages/[id].tsx', 'pages/i.tsx'],
    ['src/*.[jt]s', 'src/a.ts', 'src/a.rs'],
    ['db/[0-9]*.sql', 'db/1-users.sql', 'db/users.sql'],
    ['src/*.@(js|ts)', 'src/a.ts', 'src/a.rs'],
  ])('%s has %s, and not %s', (entry, inside, outside) => {
    expect([matchesEntry(entry, inside), matchesEntry(entry, outside)]).toEqual([true, false]);
  });

  test.each([
    ['[lang]/[id]', ['[lang]/[id]']],
    ['[app/[id]/a.ts, b.ts]', ['app/[id]/a.ts', 'b.ts']],
    ['[[id]/a.ts, [b]]', ['[id]/a.ts', '[b]']],
    ['[app/[id]/a.ts]', ['app/[id]/a.ts']],
    ['\n  - [id].tsx', ['[id].tsx']],
  ])('%j is read as %j', (text, entries) => {
    expect(parseTaskFile(`---\nfiles: ${text}\n---\n`).fields.get('files')).toEqual(entries);
  });
});

test.each([
  [
    'a job that waits hides no failure',
    [
      ['test', 'FAILURE', 1],
      ['preview', 'WAITING', 0],
    ],
    'building',
  ],
  [
    'a job without a runner hides no failure',
    [
      ['test', 'FAILURE', 1],
      ['mac', 'QUEUED', 0],
    ],
    'building',
  ],
  [
    'a failure that then passed does not count',
    [
      ['test', 'SUCCESS', 3],
      ['test', 'FAILURE', 1],
    ],
    'done',
  ],
  [
    'a cancelled run that then passed does not count',
    [
      ['test', 'CANCELLED', 1],
      ['test', 'SUCCESS', 1],
    ],
    'done',
  ],
  [
    'a pass that then failed is a failure',
    [
      ['test', 'SUCCESS', 1],
      ['test', 'FAILURE', 3],
    ],
    'building',
  ],
  [
    'a skipped run replaces no failure',
    [
      ['test', 'FAILURE', 1],
      ['test', 'SKIPPED', 3],
    ],
    'building',
  ],
  [
    "another workflow's pass replaces no failure",
    [
      ['test', 'FAILURE', 1],
      ['test', 'SUCCESS', 3, 'Docs'],
    ],
    'building',
  ],
])('%s', async (_, runs, status) => {
  const box = new TaskSandbox({ landing: 'pull-request' });
  const hub = new GitHub(box);
  await box.reviewed();
  await box.crew(...CLOSE);
  const at = (minute) => `2027-01-02T10:0${minute}:00Z`;
  const statusCheckRollup = runs.map(([name, result, minute, workflowName = 'CI']) =>
    minute
      ? { ...checkRun(name, result), workflowName, startedAt: at(minute), completedAt: at(minute + 1) }
      : { ...checkRun(name, ''), workflowName, status: result, startedAt: '0001-01-01T00:00:00Z' },
  );
  hub.update({ statusCheckRollup });
  await box.crew('sync');
  expect(await box.task('001')).toMatchObject({ status, waitsFor: status === 'done' ? null : 'sync' });
});
