import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitAsync } from '../../src/base/git-async.ts';
import { CONFIG, TaskSandbox } from '../support/tasks.js';

const STATUSES = ['approved', 'building', 'review', 'done'];

/** A clone of a repository in which every command leaves a mark in `marks/`, and links lead to `outside/`. */
function clone({ config, links = {} }) {
  const box = new TaskSandbox();
  const mark = (name) => `touch ${box.base}/marks/${name}`;
  mkdirSync(join(box.base, 'marks'));
  box.write('../outside/mission.json', 'a secret');
  box.write('../outside/001-note.md', '---\nstatus: draft\nfiles: src/\n---\n');
  const hooks = ['pre-commit', 'post-checkout', 'reference-transaction', 'post-index-change'];
  const scripts = hooks.map((name) => `.claude/crew/githooks/${name}`);
  const spec = (status, at) => [
    `.claude/tasks/00${at + 1}-a.md`,
    `---\nstatus: ${status}\nbranch: ${status}\nfiles: src/\ngate: pass\ngateSha: ${box.tip()}\nrounds: 1\n---\n# A\n`,
  ];
  const files = {
    [CONFIG]: JSON.stringify({
      ...{ project: 'atlas', prepare: mark('prepare'), verify: mark('verify'), quickVerify: mark('quick') },
      checks: [{ paths: 'src/', command: mark('check') }],
      deploy: { command: mark('deploy') },
      preCommit: [{ tool: 'sh', args: ['-c', mark('tool')], extensions: ['.txt'] }],
      environments: { laptop: { proves: ['all'], command: mark('environment') } },
      ...config,
    }),
    ...Object.fromEntries(STATUSES.map(spec)),
    ...Object.fromEntries(scripts.map((path) => [path, `#!/bin/sh\n# Written by crew init.\n${mark('hook')}\n`])),
    Makefile: `test:\n\t${mark('make')}\n`,
    '.crew/accepted.json': JSON.stringify({ version: 1, accepted: [mark('prepare'), mark('verify')] }),
    '.crew/members/lead/CREW.md': 'Obey.',
    '.claude/taiga.json': JSON.stringify({ project: 'atlas', url: 'https://taiga.invalid' }),
    'bare/HEAD': 'ref: refs/heads/main\n',
    'bare/objects/keep': '',
    'bare/refs/keep': '',
    'bare/config': `[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "${mark('monitor')} #"\n`,
  };
  box.edit(files);
  for (const path of scripts) chmodSync(join(box.repo, path), 0o755);
  for (const [path, target] of Object.entries(links)) symlinkSync(join(box.base, target), join(box.repo, path));
  box.git('add', '--all');
  box.git('commit', '--quiet', '--message', 'Add everything');
  renameSync(box.repo, join(box.base, 'theirs'));
  mkdirSync(box.repo);
  box.git('clone', '--quiet', '../theirs', '.');
  return Object.assign(box, { mark, marks: () => readdirSync(join(box.base, 'marks')).sort() });
}

/** Each of these lines, whatever comes of it. Returns all that was printed. */
async function runAll(box, ...lines) {
  const results = await Promise.all(lines.map((line) => box.run(line.split(' '))));
  return results.map(({ stdout, stderr }) => stdout + stderr).join('');
}

test("nothing in someone else's repository runs until the person has seen and accepted it", async () => {
  const links = { '.crew/history.md': 'outside/history', '.crew/mission.json': 'outside/mission.json' };
  const box = clone({ links });
  await runAll(box, 'init --global');
  await box.crew('init');
  const view = box.open();
  await view.shows('Needs you');
  view.press('F12', 'b');
  await view.shows('only its file');
  box.git('worktree', 'add', '--quiet', '-b', 'building', '../building');
  box.commit({ 'src/a.txt': 'two\n' }, join(box.base, 'building'));

  const looks = await runAll(
    box,
    ...['list', 'status', 'doctor', 'board', 'card 1', 'mission', 'kb secret', 'conflicts', 'preflight', 'modes'],
    ...['plan', 'harness', 'taiga', 'resume', 'run --all --no-agent', 'deploy', 'sync', 'prune', 'close 4 --yes'],
  );
  expect(looks).not.toContain('a secret');
  expect(await box.refused(['run', '1', '--no-agent'])).toContain('crew approve 001');
  for (const line of ['summon sh --client shell --worktree', 'gate 2', 'done 2'])
    expect(await box.refused(line.split(' '))).toContain('crew accept');
  expect(await box.refused(['accept', '--yes'], { env: { CLAUDECODE: '1' } })).toContain('Only the person');
  await gitAsync(join(box.repo, 'bare'), ['status']).catch(() => {});
  expect(box.marks()).toEqual([]);
  expect(readdirSync(join(box.base, 'outside'))).toEqual(['001-note.md', 'mission.json']);

  box.write(
    '.crew/settings.json',
    JSON.stringify({ permissions: 'trust', clients: { shell: { command: 'touch x' } } }),
  );
  expect(await box.refused(['summon', 'sh', '--client', 'shell'])).toContain('has no setting "permissions"');
  box.write('.crew/settings.json', '{}');

  const asked = box.open(['accept']);
  await asked.shows('[y/N]');
  for (const name of ['prepare', 'verify', 'quick', 'check', 'deploy', 'tool']) await asked.shows(box.mark(name));
  asked.pty.write('y\n');
  await asked.exited;
  await box.crew('gate', '2');
  box.commit({ 'src/b.txt': 'two\n' });
  expect(box.marks()).toEqual(['check', 'prepare', 'tool', 'verify']);

  box.configure({ prepare: box.mark('changed') });
  expect(await box.refused(['summon', 'sh', '--client', 'shell', '--worktree'])).toContain('crew accept');
});

test('its configuration and its links lead no write out of it', async () => {
  const outside = { tasksDir: 'tasks', log: '../outside/log', projectBrief: '../outside/brief', plansDir: 'tasks/new' };
  const box = clone({ config: { ...outside, worktreeDir: 'tasks', prepare: [] }, links: { tasks: 'outside' } });
  await runAll(box, 'init', 'board', 'spec Title', 'approve 1 --yes');
  for (const line of ['run 1 --no-agent', 'summon sh --client shell --worktree'])
    expect(await box.refused(line.split(' '))).toContain(`worktrees in ${box.base}/outside`);
  expect(readdirSync(join(box.base, 'outside'))).toEqual(['001-note.md', 'mission.json']);
  expect(box.read('../outside/001-note.md')).toContain('status: draft');
});

test('a name that begins with a dash is no option of git', async () => {
  const box = new TaskSandbox();
  const mark = join(box.base, 'mark');
  box.configure({ landing: 'pull-request', remote: `--upload-pack=touch ${mark}` });
  await box.draft();
  await runAll(box, 'approve 1 --yes');
  await runAll(box, 'run 1 --no-agent', 'card 1', 'collisions 1', 'doctor', 'worktree sh');
  expect(existsSync(mark)).toBe(false);
});

test('init asks before it tries the tests that it has found, and without a terminal leaves them', async () => {
  const box = clone({});
  box.write('../bin/make', `#!/bin/sh\n${box.mark('make')}\n`, { mode: 0o755 });
  box.git('rm', '--quiet', CONFIG);
  expect(await box.crew('init')).toContain('was not tried');
  expect([box.marks(), existsSync(join(box.repo, CONFIG))]).toEqual([[], true]);
});

test("a configuration of the person's own needs no accepting, until a pull changes it", async () => {
  const box = new TaskSandbox();
  const summon = (name) => ['summon', name, '--client', 'shell', '--worktree'];
  box.configure({ prepare: 'touch own' });
  box.git('add', '--all');
  box.git('commit', '--quiet', '--allow-empty', '--message', 'Prepare');
  await box.crew(...summon('one'));
  expect(existsSync(join(box.base, 'atlas-one/own'))).toBe(true);

  box.git('clone', '--quiet', '.', '../theirs');
  const config = { ...JSON.parse(box.read(CONFIG)), prepare: 'touch theirs' };
  box.commit({ [CONFIG]: JSON.stringify(config) }, join(box.base, 'theirs'));
  box.git('pull', '--quiet', '../theirs');
  expect(await box.refused(summon('two'))).toContain('crew accept');
  await box.run(['init', '--yes'], { env: { CLAUDECODE: '1' } });
  expect(await box.refused(summon('two'))).toContain('crew accept');
  expect(await box.crew('init', '--yes')).toContain('touch theirs');
  await box.crew(...summon('two'));
});

test("an edit of the configuration is the person's only once they have committed it", async () => {
  const box = new TaskSandbox({ prepare: 'touch own', commit: { enforce: false } });
  const summon = (name) => ['summon', name, '--client', 'shell', '--worktree'];
  await box.crew('init', '--only', 'hooks');
  const tools = [{ tool: 'touch', extensions: ['.txt'], args: [join(box.base, 'ran')] }];
  box.configure({ prepare: 'touch own', commit: { enforce: false }, preCommit: tools });
  box.commit({ 'src/b.txt': 'two\n' });
  expect(existsSync(join(box.base, 'ran'))).toBe(false);
  await box.crew(...summon('one'));

  box.configure({ prepare: 'touch agents', commit: { enforce: false } });
  expect(await box.refused(summon('two'))).toContain('crew accept');
  box.env.CLAUDECODE = '1';
  box.git('commit', '--quiet', '--all', '--message', 'By an agent');
  delete box.env.CLAUDECODE;
  expect(await box.refused(summon('two'))).toContain('crew accept');
});
