import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

test('commands that race take effect once, and the loser is told why', async () => {
  const box = new TaskSandbox();
  const race = async (...args) => {
    const results = await Promise.all([box.run(args), box.run(args)]);
    for (const { exitCode, stderr } of results) if (exitCode) expect(stderr).toMatch(/^crew: [A-Z].*(\.|: crew .*)\n$/);
    return results.filter(({ exitCode }) => exitCode === 0).length;
  };
  expect(await race('summon', 'a', '--', 'cat')).toBe(1);
  expect(await race('init', '--only', 'scope', '--yes')).toBe(2);
  expect(JSON.parse(box.read('.claude/settings.json')).hooks.PreToolUse).toHaveLength(1);
  expect(await race('spec', 'Change a', '--files', 'src/a.txt')).toBe(2);
  expect(await race('approve', '1', '--yes')).toBeGreaterThan(0);
  expect(await race('run', '1', '--no-agent')).toBeGreaterThan(0);
  await box.pass({ id: '1', dir: `${box.repo}-001` }, { 'src/a.txt': 'two\n' });
  expect(await race('close', '1', '--yes')).toBeGreaterThan(0);
  expect(box.git('log', '--format=%s').match(/change a/gi)).toHaveLength(1);
  expect(await box.json('board')).toMatchObject([{ status: 'draft' }, { merged: true }]);
});
