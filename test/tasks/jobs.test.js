import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { build, PASS, Staffed, until } from '../support/staffed.js';

vi.setConfig({ testTimeout: 60_000 });

const TWO = ['files: [a.txt]', 'files: [b.txt]'];
const note = (who) => `echo "${who} $ACCOUNT" >> "$HOME/accounts"`;
const exists = (box, name) => existsSync(join(box.base, name));

async function runAs(box, id, account) {
  box.env.ACCOUNT = account;
  await box.crew('approve', id, '--yes');
  await box.crew('run', id);
}

test("a task's gate and reviewer have its own environment, whatever was run since", async () => {
  const box = new Staffed({
    tasks: TWO,
    config: { verify: note('gate') },
    turns: { 'task-001': [`${until('go')}; ${build('a.txt')}`], 'review-001.1': [`${note('reviewer')}; ${PASS}`] },
  });
  await runAs(box, '1', 'first');
  await runAs(box, '2', 'second');
  box.write('../go', '');
  await box.reaches('001', { waitsFor: 'merge' });
  expect(box.read('../home/accounts')).toBe('gate first\nreviewer first\n');
});

test('after a stop, running one task gives no other its environment', async () => {
  const box = new Staffed({ tasks: TWO, config: { verify: note('gate') } });
  await runAs(box, '1', 'first');
  await box.crew('wait', 'task-001');
  await box.crew('stop');
  await runAs(box, '2', 'second');
  await box.hasMembers('task-002');
  expect((await box.json('status')).needs).toMatchObject([{ kind: 'stopped', text: 'task-001 can be resumed' }]);
});

test('approving an edited spec cancels its running gate, and the worker gets the new terms', async () => {
  const box = new Staffed({
    config: { verify: `echo $$ > "$HOME/../gate"; ${until('never')}` },
    turns: { 'task-001': [build('a.txt')] },
  });
  await box.start();
  await expect.poll(() => exists(box, 'gate') && box.read('../gate')).toMatch(/\d\n/);
  const path = '.claude/tasks/001-job.md';
  box.write(path, `${box.read(path)}\nKeep the newline.\n`);
  await box.crew('approve', '1', '--yes');
  await expect.poll(() => box.prompts('task-001')[1]).toContain('Keep the newline.');
  await expect.poll(() => existsSync(`/proc/${box.read('../gate').trim()}/cwd`)).toBe(false);
  expect(await box.json('card', '1')).toMatchObject({ stage: 'building', waitsFor: null });
});

test('the server answers while git is slow for a task that starts', async () => {
  const box = new Staffed({ config: { quickVerify: 'true' } });
  await box.crew('approve', '1', '--yes');
  const real = box.git('--exec-path');
  const slow = `#!/bin/sh\ncase "$*" in *--walk-reflogs*) : > "$HOME/../walking"; ${until('go')};; esac\nexec ${real}/git "$@"\n`;
  box.write('../slow/git', slow, { mode: 0o755 });
  box.env.PATH = `${join(box.base, 'slow')}:${box.env.PATH}`;
  const running = box.crew('run', '1');
  await expect.poll(() => exists(box, 'walking')).toBe(true);
  expect(await box.json('list')).toEqual([]);
  box.write('../go', '');
  await running;
  await box.hasMembers('task-001');
});
