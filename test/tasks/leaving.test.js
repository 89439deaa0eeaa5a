import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const SETTINGS = '.claude/settings.json';
const OWN_HOOK = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "audit" }] }';

describe('uninstall', () => {
  test.each([
    ['none', undefined],
    ['an empty file', ''],
    ['one line', '{"model":"opus","env":{"A":"$&"}}'],
    ['empty hooks', '{\n  "hooks": {}\n}\n'],
    ['an empty list', '{ "hooks": { "PreToolUse": [] } }'],
    ['hooks of its own', `{\n\t"hooks": {\n\t\t"PreToolUse": [ ${OWN_HOOK} ],\n\t\t"Stop": []\n\t}\n}`],
    ['a BOM, CRLF, a comment and a last comma', '\ufeff{\r\n    // Mine\r\n    "allow": ["a",   "é"],\r\n}\r\n\r\n'],
  ])("leaves git's configuration and Claude Code's settings as they were: %s", async (_, settings) => {
    const box = new TaskSandbox();
    if (settings !== undefined) box.write(SETTINGS, settings);
    const hooks = () => readdirSync(join(box.repo, '.git/hooks'));
    const look = () => [
      box.read('.git/config'),
      hooks(),
      existsSync(join(box.repo, SETTINGS)) ? box.read(SETTINGS) : undefined,
    ];
    const before = look();
    await box.crew('init');
    await box.crew('init');
    const installed = look();
    expect(installed).toEqual([
      before[0],
      expect.arrayContaining(['pre-commit', 'commit-msg']),
      expect.stringContaining('crew hook scope'),
    ]);
    expect(await box.crew('uninstall', '--dry-run')).toMatch(/Would remove the scope hook[\s\S]*git hooks/);
    expect(look()).toEqual(installed);
    await box.crew('uninstall');
    expect(look()).toEqual(before);
    expect(await box.json('uninstall')).toEqual({ changes: [] });
  });

  test('names a settings file that is broken, and changes nothing until it is mended', async () => {
    const box = new TaskSandbox();
    await box.crew('init');
    const whole = box.read(SETTINGS);
    box.write(SETTINGS, whole.slice(0, -3));
    await expect(box.crew('uninstall')).rejects.toThrow(
      /Cannot take the scope hook out of \.claude.settings\.json, because/,
    );
    expect(box.read('.git/hooks/pre-commit')).toContain('crew pre-commit');
    box.write(SETTINGS, whole);
    expect(await box.crew('uninstall')).toMatch(/scope hook[\s\S]*git hooks/);
  });

  test('keeps what was edited after init', async () => {
    const box = new TaskSandbox();
    box.write(SETTINGS, '{\n  "model": "opus",\n  "allow": ["a",   "b"]\n}\n');
    await box.crew('init');
    box.write(SETTINGS, box.read(SETTINGS).replace('opus', 'haiku'));
    await box.crew('uninstall');
    expect(box.read(SETTINGS)).toBe('{\n  "model": "haiku",\n  "allow": ["a",   "b"]\n}\n');

    await box.crew('init');
    const rewritten = JSON.parse(box.read(SETTINGS));
    rewritten.hooks.PreToolUse.push(JSON.parse(OWN_HOOK));
    box.write(SETTINGS, JSON.stringify(rewritten));
    box.git('config', 'core.hooksPath', '.husky');
    await box.crew('uninstall');
    expect(JSON.parse(box.read(SETTINGS))).toEqual({
      model: 'haiku',
      allow: ['a', 'b'],
      hooks: { PreToolUse: [JSON.parse(OWN_HOOK)] },
    });
    expect(box.git('config', 'core.hooksPath')).toBe('.husky');
  });

  test("leaves the hooks of the project's own folder, and keeps tasks and branches", async () => {
    const hook = '.claude/crew/githooks/pre-commit';
    const box = new TaskSandbox({}, { [hook]: '#!/bin/sh\n# Mine\n' });
    const { id, dir, branch } = await box.reviewed();
    box.git('config', 'core.hooksPath', '.claude/crew/githooks');
    await box.crew('init');
    await box.crew('uninstall');
    expect([box.git('config', 'core.hooksPath'), box.read(hook)]).toEqual([
      '.claude/crew/githooks',
      '#!/bin/sh\n# Mine\n',
    ]);
    expect(await box.task(id)).toMatchObject({ waitsFor: 'merge', branch });
    expect(existsSync(dir)).toBe(true);
  });

  test('--global undoes init --global', async () => {
    const box = new TaskSandbox();
    const before = '# Mine\n[user]\n  name = Kim\n';
    box.write('../home/.gitconfig', before);
    await box.crew('init', '--global');
    await box.crew('uninstall', '--global');
    expect(box.read('../home/.gitconfig')).toBe(before);
  });
});

test('prune removes what has landed, and leaves every worktree that holds unmerged work', async () => {
  const box = new TaskSandbox(
    { prepare: 'mkdir -p node_modules/a && touch node_modules/a/b.js' },
    { '.gitignore': 'built\n*.env\nnode_modules\ndata/\n' },
  ).link('mkdir');
  const merged = await box.reviewed();
  await box.crew('close', merged.id, '--yes');
  const live = await box.started();
  const dropped = await box.reviewed({ 'src/b.txt': 'two\n' });
  await box.crew('drop', dropped.id, '--yes');
  box.write('copied.env', 'same');
  const spoil = {
    idle: (dir) => box.edit({ 'src/a.env': 'KEY', 'copied.env': 'same', 'data/db': 'rows' }, dir),
    landed(dir) {
      box.commit({ 'new.txt': 'new\n' }, dir);
      box.git('merge', '--quiet', 'crew/landed');
    },
    busy() {},
    committed: (dir) => box.commit({ 'src/a.txt': 'mine\n' }, dir),
    edited: (dir) => box.edit({ 'src/a.txt': 'mine\n' }, dir),
    untracked: (dir) => box.edit({ 'deep/notes.txt': 'mine\n' }, dir),
    hidden(dir) {
      box.git('-C', dir, 'update-index', '--assume-unchanged', 'src/a.txt');
      box.edit({ 'src/a.txt': 'mine\n' }, dir);
    },
    detached(dir) {
      box.git('-C', dir, 'checkout', '--quiet', '--detach');
      box.commit({ 'src/a.txt': 'mine\n' }, dir);
    },
    nested: (dir) => box.git('init', '--quiet', join(dir, 'built')),
    locked: (dir) => box.git('worktree', 'lock', dir),
  };
  for (const [name, change] of Object.entries(spoil)) {
    change((await box.json('summon', name, '--client', 'shell', '--worktree')).cwd);
    if (name !== 'busy') await box.crew('release', name);
  }
  box.git('worktree', 'add', '--quiet', '-b', 'crew/own', '../own');
  const worktrees = () => Object.keys(spoil).filter((name) => existsSync(join(box.base, `atlas-${name}`)));
  const removed = (leftovers) =>
    leftovers
      .filter(({ kept }) => !kept)
      .map(({ branch }) => branch)
      .sort();
  const wanted = [merged.branch, 'crew/idle', 'crew/landed'];

  expect(removed(await box.json('prune', '--dry-run'))).toEqual(wanted);
  expect(worktrees()).toEqual(Object.keys(spoil));
  const pruned = await box.json('prune');
  expect(removed(pruned)).toEqual(wanted);
  const [ignored, ...others] = pruned.flatMap((leftover) => leftover.ignored ?? []);
  expect([readdirSync(ignored, { recursive: true }).sort(), others]).toEqual([
    ['data', 'data/db', 'src', 'src/a.env'],
    [],
  ]);
  expect(readFileSync(join(ignored, 'src/a.env'), 'utf8')).toBe('KEY');
  expect(worktrees()).toEqual(Object.keys(spoil).slice(2));
  expect(readFileSync(join(box.base, 'atlas-hidden/src/a.txt'), 'utf8')).toBe('mine\n');
  expect([live.dir, join(box.base, 'own')].every(existsSync)).toBe(true);
  expect(box.git('show', `${dropped.branch}:src/b.txt`)).toBe('two');
  await box.crew('undo', merged.id, '--yes');
  expect(box.git('show', `${merged.branch}:src/a.txt`)).toBe('two');
});
