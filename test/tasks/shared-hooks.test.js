import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

const MINE = '#!/bin/sh\n# Mine.\n';
/** As pre-commit and lefthook do it: the hook in the way is moved aside, and the new one names the program's place. */
const INSTALL = `cd "$(git rev-parse --git-path hooks)"
grep -q Mine pre-commit && mv pre-commit pre-commit.legacy
for name in pre-commit pre-push; do echo "exec $OLDPWD/.venv/bin/manager" > $name; done`;

function withHook(config, files) {
  const box = new TaskSandbox(config, files).link('mv');
  box.write('.git/hooks/pre-commit', MINE, { mode: 0o755 });
  const hooks = () =>
    Object.fromEntries(
      readdirSync(join(box.repo, '.git/hooks')).flatMap((name) =>
        name.endsWith('.sample') ? [] : [[name, box.read(`.git/hooks/${name}`)]],
      ),
    );
  return { box, hooks };
}

test("a worktree's commands do not change core.hooksPath, except in a repository of their own", async () => {
  const { box } = withHook({
    prepare: ['git config core.hooksPath .husky/_', 'git -C . config --local --unset core.hooksPath'],
    verify:
      'git config core.hooksPath && git init -q "$HOME/own" && git -C "$HOME/own" config core.hooksPath theirs && echo "skips: $SKIP_INSTALL_SIMPLE_GIT_HOOKS"',
  });
  box.git('config', 'core.hooksPath', 'mine');
  await box.reviewed();
  expect((await box.json('card', '1')).gate.output).toMatch(/^mine\nskips: 1\n/);
  await box.crew('close', '1', '--yes');
  expect(box.git('config', 'core.hooksPath')).toBe('mine');
  expect(box.git('-C', '../home/own', 'config', 'core.hooksPath')).toBe('theirs');
});

test("the person's own hook manager installs nothing from a worktree, and still runs", async () => {
  const { box } = withHook({ prepare: ['pre-commit install --install-hooks', 'pre-commit run'] });
  box.write('../bin/pre-commit', '#!/bin/sh\necho "$1" >> "$HOME/calls"\n', { mode: 0o755 });
  await box.started();
  expect(box.read('../home/calls')).toBe('run\n');
});

test("hooks that name a worktree are taken back when installs overlap, and the person's change meanwhile stays", async () => {
  const wait =
    'name=$(git branch --show-current | grep -o "00[12]"); touch "$HOME/$name"; until [ -e "$HOME/go-$name" ]; do sleep 0.05; done';
  const { box, hooks } = withHook({ prepare: ['sh install.sh', wait, 'sh install.sh'] }, { 'install.sh': INSTALL });
  const runs = [];
  for (const [id, file] of Object.entries({ '001': 'src/a.txt', '002': 'src/b.txt' })) {
    await box.draft({ files: [file] });
    await box.crew('approve', id, '--yes');
    runs.push([id, box.crew('run', id, '--no-agent')]);
    await expect.poll(() => existsSync(join(box.home, id))).toBe(true);
  }
  box.write('.git/hooks/post-merge', 'meanwhile');
  box.git('config', 'core.hooksPath', join(box.repo, '.git/hooks'));
  for (const [id, run] of runs) {
    box.write(`../home/go-${id}`, '');
    await run;
  }
  expect(hooks()).toEqual({ 'pre-commit': MINE, 'post-merge': 'meanwhile' });
  expect(box.git('config', 'core.hooksPath')).toBe(join(box.repo, '.git/hooks'));
});
