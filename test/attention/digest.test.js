import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { build, PASS, Staffed } from '../support/staffed.js';

const TITLE = 'While you were away';

/** Opens the dashboard, and leaves it once it shows this. Returns all that it drew. */
async function visit(box, pattern) {
  const terminal = box.open();
  await terminal.shows(pattern);
  terminal.press('F12', 'q');
  await terminal.exited;
  return terminal.raw;
}

async function turn(box, name, text) {
  await box.send(name, text, '--wait');
  await box.crew('wait', name);
}

test('the digest opens on return, lets typing through, and can be seen again', async () => {
  const box = new Sandbox();
  box.settings({ awayMinutes: 0 });
  const ada = await box.agent('ada');
  await box.agent('bob');
  await turn(box, 'ada', 'before');
  await visit(box, TITLE);
  for (const text of ['one', 'two']) await turn(box, 'ada', text);
  await turn(box, 'bob', 'please FAIL');
  const terminal = box.open();
  await terminal.shows(/Finished[\s\S]*ada +2 turns[\s\S]*bob +1 turn, 1 failed[\s\S]*Waiting for you[\s\S]*API error/);
  terminal.press('whole line', 'Enter');
  await expect.poll(() => ada.prompts().at(-1)).toBe('whole line');
  await terminal.lacks(TITLE);
  terminal.press('F12', 'd');
  await terminal.shows(/ada +2 turns/);
  expect(await box.crew('digest')).toMatch(/Finished\n +ada +2 turns\n[\s\S]*Waiting for you\n +bob +its turn failed/);
  expect(await box.json('digest')).toMatchObject({
    turns: [
      { member: 'ada', done: 2, failed: 0 },
      { member: 'bob', done: 0, failed: 1 },
    ],
    needs: [{ member: 'bob' }],
  });
});

test('no key reaches a dialog behind the digest, and what waited already opens none', async () => {
  const box = new Sandbox();
  box.settings({ awayMinutes: 0 });
  const ada = await box.agent('ada');
  await box.send('ada', 'please ASK');
  await box.crew('wait', 'ada', '--state', 'blocked');
  const terminal = box.open();
  await terminal.shows(TITLE);
  terminal.press('yes', 'Enter', 'Enter', 'Esc', 'x');
  await expect.poll(ada.dialogInput).toEqual(['x']);
  terminal.press('F12', 'q');
  await terminal.exited;
  expect(await visit(box, '1 needs you')).not.toContain(TITLE);
});

test('a short absence opens no digest, and a crew that never ran has an empty one', async () => {
  const box = new Sandbox();
  expect((await box.run(['digest'])).stderr).toContain('Nothing finished');
  await box.agent('ada');
  await turn(box, 'ada', 'one');
  expect(await visit(box, 'F12 menu')).not.toContain(TITLE);
});

test('the cost is what was spent meanwhile, across a restart', async () => {
  const box = new Sandbox();
  box.settings({ awayMinutes: 0 });
  box.write('../bin/pi', '#!/bin/sh\necho "token $CREW_TOKEN"; exec cat\n', { mode: 0o755 });
  await box.crew('summon', 'ada');
  await box.crew('wait', 'ada', '--text', 'token');
  const env = { CREW_TOKEN: (await box.crew('screen', 'ada')).trim().split(' ')[1] };
  const reply = (id, input, total) =>
    `${JSON.stringify({ id, usage: { input, output: 0, cacheRead: 0, cacheWrite: 0, cost: { total } } })}\n`;
  const path = box.write('../transcript.jsonl', reply('a', 5000, 1));
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', transcript_path: path });
  await box.run(['hook', 'event'], { env, input });
  await visit(box, '5k tokens');
  // Leaving reads the transcripts once more, and what it finds counts as spent before. This waits for that.
  await box.json('digest');
  appendFileSync(path, reply('b', 2000, 0.25));
  await box.crew('stop');
  expect((await box.json('digest')).cost).toMatchObject({ input: 2000, usd: 0.25 });
  await box.open().shows(/7k tokens[\s\S]*Cost[\s\S]*2k tokens · \$0\.25/);
});

test('tasks are in the events and the digest, even those that moved while no server ran', async () => {
  const box = new Staffed({
    tasks: ['files: [a.txt]', 'files: [b.txt]'],
    turns: {
      'task-001': [build('a.txt')],
      'task-002': [build('b.txt')],
      'review-001.1': [PASS],
      'review-002.1': [PASS],
    },
  });
  box.settings({ ...JSON.parse(box.read('../home/.config/crew/settings.json')), awayMinutes: 0 });
  await visit(box, '2 need you');
  await box.start();
  for (const id of box.ids) await box.reaches(id, { waitsFor: 'merge' });
  await box.crew('stop');
  await box.crew('close', '001', '--yes');
  await visit(box, /Job 001 +merged/);
  const events = (await box.crew('events', '-n', '1000')).trimEnd().split('\n').map(JSON.parse);
  expect(events.filter(({ type, id }) => type === 'task' && id === '001').slice(-2)).toMatchObject([
    { waitsFor: 'merge', merged: false, text: 'task 001 is done, and waits for merge' },
    { waitsFor: null, merged: true, text: 'task 001 is merged' },
  ]);
  box.settings({});
  expect((await box.json('digest')).tasks.toSorted((a, b) => a.id - b.id)).toEqual([
    { id: '001', title: 'Job 001', outcome: 'merged' },
    { id: '002', title: 'Job 002', outcome: 'ready to merge' },
  ]);
});
