import { truncateSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

const MIB = 2 ** 20;
const CAPS = [`--data=${1024 * MIB}`, '--cpu=10'];

test('input far past a limit is refused at once, with little memory', async () => {
  const box = new TaskSandbox();
  box.link('prlimit');
  const options = { cwd: box.repo, env: box.env, extendEnv: false, reject: false, timeout: 20_000 };
  const capped = (args, input) => execa('prlimit', [...CAPS, 'node', box.script, ...args], { ...options, input });
  const refusal = async (args, input = '') => (await capped(args, input)).stderr;
  const huge = (path) => {
    const file = box.write(path, '');
    truncateSync(file, 1900 * MIB);
    return file;
  };
  // The server inherits the caps.
  await capped(['summon', 'ada', '--role', 'worker', '--', 'cat'], '');

  const assign = (files) => refusal(['message', 'ada', '-'], `ASSIGN Do it\nFILES: ${files}`);
  expect(await assign('file,'.repeat(200_000))).toContain('500 entries');
  expect(await assign('a/'.repeat(500_000))).toContain('1024 characters');
  expect(await refusal(['mission', 'set', '-'], '['.repeat(60 * MIB))).toContain('levels deep');
  expect(await refusal(['map', 'check', huge('../map.json')])).toContain('16 MiB');
  huge('.claude/tasks/BOARD.md');
  huge('.claude/tasks/001-huge.md');
  expect(await refusal(['board'])).toContain('4 MiB');
  huge('.crew/mission.json');
  expect(await refusal(['mission'])).toContain('64 MiB');
  expect(await box.json('list')).toHaveLength(1);
});
