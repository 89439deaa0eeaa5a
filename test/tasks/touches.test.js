import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { build, changes, PASS, Staffed, until } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 120_000 });

const kindsOf = async (box) => (await box.json('card', '1')).touches.map(({ kind }) => kind);
const revisionsOf = (box) => readdirSync(join(box.stateDir, 'tasks')).filter((name) => name.endsWith('.json'));
const report = (state, message = '') => `printf '\\033]7501;state=${state}:msg=${btoa(message)}\\007'`;
/** A dialog that stays open until the test writes a file of this name. */
const dialog = (name) => `${report('blocked', `Allow ${name}?`)}; ${until(name)}; ${report('working')}`;

test('a clean task has two, however often its gate and its reviewer sent it back', async () => {
  const turns = {
    'task-001': [build('a.txt', 'bad'), build('a.txt'), build('a.txt', 'better')],
    'review-001.1': [changes('Do better')],
    'review-001.2': [PASS],
  };
  const box = await new Staffed({ turns }).start();
  await box.reaches('001', { waitsFor: 'merge', touchCount: 1 });
  await box.crew('merge', '1', '--yes');
  expect(await box.json('card', '1')).toMatchObject({
    touchCount: 2,
    touches: [{ kind: 'approval' }, { kind: 'merge' }],
  });
  expect(JSON.parse(box.read('.claude/crew/log.jsonl').trim().split('\n').at(-1))).toMatchObject({ touches: 2 });
});

test('an answer, an unblocking and a send-back each count, with their cause', async () => {
  const turns = {
    'task-001': ['crew ask "Which colour?"', build('a.txt', 'bad'), build('a.txt'), build('a.txt', 'better')],
    'review-001.1': [PASS],
    'review-001.2': [PASS],
  };
  const box = await new Staffed({ turns, config: { gateFailures: 1 } }).start();
  await box.reaches('001', { waitsFor: 'answer' });
  await box.crew('reply', '1', 'Green');
  await box.reaches('001', { waitsFor: 'unblocking' });
  await box.crew('retry', '1');
  await box.reaches('001', { waitsFor: 'merge' });
  await box.crew('reply', '1', 'Be bolder');
  await box.reaches('001', { waitsFor: 'merge', rounds: 2 });
  const card = await box.crew('card', '1');
  expect(card).toContain('Touches   4: approval, answer, unblocking, send-back\n');
  expect(card).toMatch(/- answer: Which colour\?\n- unblocking: the gate failed.*\n- send-back: .*Be bolder\n/);
});

test("each dialog and request of a task's members counts once, and adds no revision", async () => {
  const turns = {
    'task-001': [`${dialog('one')}; crew mute; ${dialog('two')}; ${build('a.txt')}`],
    'review-001.1': [`${dialog('three')}; ${PASS}`],
  };
  const box = await new Staffed({ turns }).start();
  await box.agent('other');
  await box.send('other', 'please ASK');
  await box.reaches('001', { touchCount: 2 });
  const revisions = revisionsOf(box);
  await box.crew('restart');
  box.write('../one', '');
  await box.reaches('001', { touchCount: 4 });
  expect(revisionsOf(box)).toEqual(revisions);
  box.write('../two', '');
  await box.reaches('001', { touchCount: 5 });
  box.write('../three', '');
  await box.reaches('001', { waitsFor: 'merge' });
  await box.crew('merge', '1', '--yes');

  const card = await box.crew('card', '1');
  expect(card).toContain('Touches   6: approval, dialog ×3, request, merge\n');
  expect(card).toContain('- dialog: review-001.1: Allow three?');
  const record = JSON.parse(box.read(`.git/crew/tasks/001.${revisionsOf(box).length}.json`));
  expect(record.touches).toEqual((await box.json('card', '1')).touches);
});

test('a ledger from before the count gets it from its history', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  for (const name of revisionsOf(box)) {
    const path = `.git/crew/tasks/${name}`;
    box.write(path, JSON.stringify({ ...JSON.parse(box.read(path)), touches: undefined }));
  }
  expect(await kindsOf(box)).toEqual(['approval', 'review']);
  await box.crew('merge', '1', '--yes');
  expect(await kindsOf(box)).toEqual(['approval', 'review', 'merge']);
});
