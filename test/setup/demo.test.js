import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

async function openDemo() {
  const box = new Sandbox();
  const terminal = box.open(['demo'], { cols: 140, rows: 40 });
  await terminal.shows(/approve\?.*\n +Greet/);
  const scratch = () => readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('crew-demo-'));
  const repo = join(box.env.TMPDIR, scratch()[0], 'scripted-demo');
  onTestFinished(async () => {
    if (scratch().length > 0) await box.run(['stop'], { cwd: repo });
  });
  return { box, terminal, repo, scratch };
}

/** Opens the card that is first on the board, where those that wait for the person are. */
async function openFirstCard(terminal, choice) {
  terminal.press('F12', 'b');
  await terminal.shows('Enter open');
  terminal.press('Enter');
  await terminal.shows(choice);
}

test('the demo takes a task from its spec to a merge, and leaves nothing behind', async () => {
  const { box, terminal, repo, scratch } = await openDemo();
  terminal.press('F12', 'i', 'Enter');
  await terminal.shows(/001 Greet people by name[\s\S]*greet\.js, greet\.test\.js[\s\S]*a approve and run/);
  terminal.press('a');
  await terminal.shows(/001 Greet people.* building/);
  await terminal.shows('Write package.json was refused');
  await terminal.shows('The gate failed');
  await terminal.shows('The reviewer asks for changes');
  await terminal.shows(/merge\?.*\n +Greet/);
  expect(box.git('-C', repo, 'log', '--format=%s', 'main')).toBe('Begin');

  await openFirstCard(terminal, 'Merge card');
  await terminal.shows(/✓ Review: pass, by review-001\.2 in round 2[\s\S]*✓ Gate: passed/);
  terminal.press('G');
  await terminal.shows("+  assert.equal(greet(), 'Hello, stranger');");
  terminal.press('a');
  await terminal.shows('Task 001: done, merged');
  expect(box.git('-C', repo, 'show', 'main:greet.js')).toContain('stranger');
  expect(box.git('-C', repo, 'show', 'main:package.json')).toContain('module');
  terminal.press('F12', 'b');
  await terminal.shows(/001 Greet people by name +round 2 merged/);

  terminal.press('Esc', 'F12', 'q');
  expect((await terminal.exited).exitCode).toBe(0);
  await terminal.shows('The demo has ended');
  expect([scratch(), readdirSync(box.home)]).toEqual([[], ['.bashrc']]);
});

test('closing the terminal in the middle of the demo ends its crew', async () => {
  const { terminal, scratch } = await openDemo();
  await openFirstCard(terminal, 'a approve and run');
  terminal.press('a');
  await terminal.shows('Write package.json was refused');
  terminal.pty.destroy();
  await expect.poll(scratch).toEqual([]);
});

test("the demo runs in another crew's shell", async () => {
  const box = new Sandbox();
  await box.shell();
  await box.crew('keys', 'sh', 'crew demo', 'Enter');
  await box.crew('wait', 'sh', '--text', 'Nobody is at work');
  await box.crew('keys', 'sh', 'F12', 'i', 'Enter');
  await box.crew('wait', 'sh', '--text', 'approve only');
  await box.crew('keys', 'sh', 'p');
  await box.crew('wait', 'sh', '--text', 'Task 001: approved');
  await box.crew('keys', 'sh', 'F12', 'q');
  await box.crew('wait', 'sh', '--text', 'The demo has ended');
  expect(await box.json('board')).toEqual([]);
});

test('the demo needs a terminal', async () => {
  expect((await new Sandbox().run(['demo'])).stderr).toContain('needs a terminal');
});
