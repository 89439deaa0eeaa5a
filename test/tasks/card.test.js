import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { build, PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

/** Opens the card of task 001 from the board, once Needs you shows what it waits for. */
async function openCard(terminal, need, choice) {
  await terminal.shows(need);
  terminal.press('F12', 'b');
  await terminal.shows('Enter open');
  terminal.press('Enter');
  await terminal.shows(choice);
}

test('a spec is edited from its card, and what is approved is what was shown', async () => {
  const box = new Staffed({});
  const editor = box.write('../bin/edit', '#!/bin/sh\necho With care. >> "$1"\n', { mode: 0o755 });
  const terminal = box.open(['dashboard'], { env: { EDITOR: editor } });
  await openCard(terminal, 'approve? Job 001', 'e edit');
  terminal.press('e');
  await terminal.shows('With care.');
  const path = '.claude/tasks/001-job.md';
  box.write(path, box.read(path).replace('[a.txt]', '[a.txt, secret.txt]'));
  terminal.press('p');
  await terminal.shows('has changed since you looked');
  await openCard(terminal, 'approve? Job 001', 'secret.txt');
  terminal.press('p');
  await box.reaches('001', { status: 'approved' });
});

test("a worker's question and its request for a file are answered on the card", async () => {
  const turns = {
    'task-001': ['crew ask "Which colour?"', 'crew request-scope b.txt --why "It belongs there"', build('b.txt')],
    'review-001.1': [PASS],
  };
  const box = await new Staffed({ turns, config: { scopeRequests: 'ask' } }).start();
  const terminal = box.open();
  await openCard(terminal, 'asks: Job 001', 'Asks: Which colour?');
  terminal.press('a', 'Green', 'Enter');
  await box.reaches('001', { question: { paths: ['b.txt'] } });
  await openCard(terminal, 'asks: Job 001', 'Asks to change b.txt: It belongs there');
  terminal.press('a');
  await box.reaches('001', { waitsFor: 'merge', changed: ['b.txt'] });
  expect(box.prompts('task-001')[1]).toContain('Green');
});

test('finished work is sent back with a comment, then merged, then undone', async () => {
  const turns = {
    'task-001': [build('a.txt'), build('a.txt', 'better')],
    'review-001.1': [PASS],
    'review-001.2': [PASS],
  };
  const box = await new Staffed({ turns }).start();
  const terminal = box.open(['dashboard'], { rows: 44 });
  await openCard(terminal, 'merge? Job 001', '+good');
  terminal.press('s', '--be bolder', 'Enter');
  await box.reaches('001', { waitsFor: 'merge', rounds: 2 });
  expect(box.prompts('task-001')[1]).toContain('--be bolder');
  await openCard(terminal, 'merge? Job 001', '+better');
  terminal.press('a');
  await terminal.shows('Task 001: done, merged');
  expect(box.read('a.txt')).toBe('better\n');
  await openCard(terminal, 'done, merged', 'u undo');
  terminal.press('u');
  await terminal.shows('Revert it on main');
  terminal.press('y');
  await box.reaches('001', { status: 'building', merged: false });
  expect(existsSync(join(box.repo, 'a.txt'))).toBe(false);
});

test('a broken task file is named in Needs you, and hides no other', async () => {
  const box = new Staffed({});
  const terminal = box.open();
  await terminal.shows('approve? Job 001');
  box.write('.claude/tasks/002-broken.md', '---\nfiles: [a\n---\n# Broken\n');
  await terminal.shows('2 need you');
  terminal.press('F12', 'i', 'Down');
  await terminal.shows(/approve\? Job 001[\s\S]*002-broken\.md/);
});

test('a queued deploy and a proof are settled from the card', async () => {
  const box = new TaskSandbox({
    deploy: { command: 'test -e ../open' },
    environments: { device: { proves: ['playback'], reachableFromAgents: false } },
  });
  const { id } = await box.reviewed(undefined, { fields: 'env: device\n' });
  await box.run(['close', id, '--yes']);
  box.write('../open', '');
  const terminal = box.open();
  for (const [choice, key, waitsFor] of [
    ['r deploy now', 'r', 'proof'],
    ['p it works on device', 'p', null],
  ]) {
    terminal.press('F12', 'b');
    await terminal.shows('Enter open');
    terminal.press('Enter');
    await terminal.shows(choice);
    terminal.press(key);
    await expect.poll(async () => (await box.task(id)).waitsFor).toBe(waitsFor);
    await terminal.shows(`Task ${id}: ${waitsFor ? 'pending-device' : 'done'}, merged`);
  }
});

/** A dashboard on ada, who has a dialog open. */
async function behindQuestion(box) {
  const ada = await box.agent('ada');
  await box.send('ada', 'please ASK');
  await box.crew('wait', 'ada', '--state', 'blocked');
  return { ada, terminal: box.open() };
}

test.each([
  ['a key', ['a'], 'done, merged'],
  ['a confirmation', ['d', 'y'], 'Task 001: '],
  ['a form', ['s', 'Again', 'Enter'], 'Task 001: building'],
  ['the form on its diff', ['v', 's', 'Again', 'Enter'], 'Task 001: building'],
])('keys after a decision by %s do not answer the dialog behind the card', async (_, keys, outcome) => {
  const box = new TaskSandbox();
  await box.reviewed();
  const { ada, terminal } = await behindQuestion(box);
  await openCard(terminal, 'merge?', 'a merge');
  terminal.press(...keys, 'Enter', 'y');
  await terminal.shows(outcome);
  await terminal.shows('Esc go to ada');
  terminal.press('y', 'Esc', 'n');
  await expect.poll(ada.dialogInput).toEqual(['n']);
});

test('keys typed ahead of a card reach no member and decide nothing', async () => {
  const box = new Staffed({ turns: { 'task-001': [build('a.txt')] } });
  const { ada, terminal } = await behindQuestion(box);
  await terminal.shows('approve? Job 001');
  terminal.press('F12', 'b', 'Enter', 'd');
  await terminal.shows('p approve only');
  terminal.press('Esc');
  await box.crew('approve', '1', '--yes');
  await box.crew('run', '1', '--review-client', 'person');
  await box.reaches('001', { waitsFor: 'verdict' });
  await openCard(terminal, 'Job 001', 'p pass');
  terminal.press('p', 'a');
  await terminal.shows('Merge card');
  terminal.press('Esc', 'n');
  await expect.poll(ada.dialogInput).toEqual(['n']);
  expect(await box.json('card', '1')).toMatchObject({ waitsFor: 'merge', merged: false });
});

test('handing over offers the other clients, and cancelling leads back to the card', async () => {
  const box = await new Staffed({}).start();
  await box.hasMembers('task-001');
  const terminal = box.open();
  await openCard(terminal, 'task-001', 'c other client');
  terminal.press('d');
  await terminal.shows('Give it up?');
  terminal.press('n', 'c');
  await terminal.shows(/Client +● other +│[\s\S]*Enter hand over/);
  expect(terminal.text).not.toContain('next field');
  terminal.press('Esc');
  await terminal.shows('c other client');
  terminal.press('c', 'Enter');
  await expect.poll(async () => (await box.json('list'))[0]?.client).toBe('other');
  await box.crew('drop', '1', '--yes');
  terminal.press('Esc', 'F12', 'b');
  await terminal.shows(/001 Job 001 +dropped/);
});

test("the board opens on its first task, below the warnings, and gives a worker's limit", async () => {
  const box = new TaskSandbox();
  box.commit({ 'src/a.txt': 'task\n' }, (await box.started()).dir);
  box.commit({ 'src/a.txt': 'mine\n' }, (await box.json('summon', 'me', '--client', 'shell', '--worktree')).cwd);
  const script = 'while printf "ok> " && read -r line; do echo "Out of tokens, resets in 2 hours"; done';
  box.write('../bin/mine', `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const patterns = { idle: 'ok>.*(?![\\s\\S])', emptyBox: '^ok>$', limited: '^Out of tokens' };
  box.settings({ clients: { mine: { command: 'mine', ...patterns } } });
  await box.crew('summon', 'task-001', '--client', 'mine', 'Begin.');
  const terminal = box.open();
  terminal.press('F12', 'b');
  await terminal.shows(/would conflict[\s\S]*001 Change a +limited until \d\d:\d\d/);
  terminal.press('Esc', 'F12', 'b', 'Enter');
  await terminal.shows('v diff');
});
