import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { build, changes, PASS, Staffed, until } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 60_000 });

/** A member with no spec, who has taken its first turn. */
async function flint(turns) {
  const box = new Staffed({ tasks: [], turns });
  await box.crew('summon', 'flint', 'Go', '--worktree');
  await box.crew('wait', 'flint');
  return box;
}

async function byHand(config) {
  const box = new TaskSandbox(config);
  const { cwd: dir } = await box.json('summon', 'me', '--worktree', '--client', 'shell');
  return { box, dir };
}

test("a member's work gets the gate, the review and a merge card, and it does the mending", async () => {
  const box = await flint({
    flint: ['echo bad > a.txt', build('a.txt'), build('a.txt', 'better')],
    'review-001.1': [changes('Too plain')],
    'review-001.2': [PASS],
  });
  const { stderr } = await box.run(['land', 'flint']);
  expect(stderr).toMatch(/Files +a\.txt\nReviewer +scripted\nCommands +! grep bad/);
  expect(await box.json('board')).toEqual([]);
  expect((await box.run(['land', 'FLINT', '--yes', '--title', 'Say it well'])).exitCode).toBe(1);
  await box.reaches('001', {
    waitsFor: 'merge',
    title: 'Say it well',
    branch: 'crew/flint',
    terms: { files: ['a.txt'] },
  });
  expect(box.prompts('flint').slice(1)).toEqual([
    expect.stringMatching(/task 001[\s\S]*The gate failed/),
    expect.stringContaining('Too plain'),
  ]);
  await box.crew('close', '001', '--yes');
  expect(box.read('a.txt')).toBe('better\n');
  await box.hasMembers();
  expect(existsSync(join(box.base, 'atlas-flint'))).toBe(false);
});

test('a key lands the member on screen', async () => {
  const box = await flint({ flint: ['echo good > a.txt'], 'review-001.1': [PASS] });
  const terminal = box.open();
  terminal.press('F12', 'L');
  await terminal.shows(/Files +a\.txt[\s\S]*grep bad/);
  terminal.press('Say it', 'Enter');
  await terminal.shows('merge? Say it');
});

test('work by hand is never given to an agent, and landing it again takes in its new files', async () => {
  const { box, dir } = await byHand({ verify: '! grep -r bad src' });
  const odd = 'src/ [id] #1*.txt';
  box.commit({ 'src/a.txt': 'bad\n', [odd]: 'good\n' }, dir);
  expect(await box.refused(['land', 'me', '--yes'])).toContain('src/a.txt:bad');
  await expect
    .poll(() => box.task('001'))
    .toMatchObject({
      title: 'chore: change files',
      waitsFor: 'unblocking',
      note: expect.stringContaining('land it again'),
    });
  box.edit({ 'src/a.txt': 'good\n', 'new.txt': 'good\n' }, dir);
  expect(await box.json('land', 'me', '--yes')).toMatchObject({ id: '001', waitsFor: 'verdict' });
  await box.crew('verdict', '001', 'pass');
  expect(await box.crew('close', '001', '--yes')).toContain('stays, because me is in it');
  expect([box.read(odd), box.read('new.txt')]).toEqual(['good\n', 'good\n']);
});

test('what is landed is what was shown, and a released shell is not replaced by an agent', async () => {
  const box = new Staffed({ tasks: [] });
  await box.crew('summon', 'me', '--worktree', '--client', 'shell');
  box.write('../atlas-me/a.txt', 'bad\n');
  const { seen } = await box.json('land', 'me', '--dry-run');
  box.write('../atlas-me/.env', 'secret\n');
  expect((await box.run(['land', 'me', '--yes', '--seen', seen])).stderr).toContain('changed since you looked');
  await box.crew('release', 'me');
  await box.run(['land', 'me', '--yes']);
  await box.reaches('001', { waitsFor: 'unblocking' });
  await box.hasMembers();
});

test('a name can land twice, even after its member is released', async () => {
  const { box, dir } = await byHand();
  for (const id of ['001', '002']) {
    if (id === '002') await box.crew('summon', 'me', '--worktree', '--client', 'shell');
    box.edit({ 'src/a.txt': id }, dir);
    await box.crew('release', 'me');
    await box.crew('land', 'me', '--yes');
    await box.crew('verdict', id, 'pass');
    await box.crew('close', id, '--yes');
    expect(box.read('src/a.txt')).toBe(id);
  }
});

test('what cannot land is refused with the reason, and makes no task', async () => {
  const { box, dir } = await byHand();
  await box.shell();
  expect(await box.refused(['land', 'me', '--yes'])).toContain('has changed nothing');
  expect(await box.refused(['land', 'sh', '--yes'])).toContain('--worktree');
  expect(await box.refused(['land', 'nobody', '--yes'])).toContain('No member');
  box.edit({ 'src/a.txt': 'two\n' }, dir);
  expect(await box.refused(['land', 'me', '--yes'], { env: { CLAUDECODE: '1' } })).toContain('Only the person');
  box.configure({ verify: '' });
  expect(await box.refused(['land', 'me', '--yes'])).toContain('verify is not set');
  expect(await box.json('board')).toEqual([]);
});

test('a member in the middle of a turn is left to finish', async () => {
  const box = new Staffed({ tasks: [], turns: { flint: [`echo good > a.txt; ${until('go')}`] } });
  await box.crew('summon', 'flint', 'Go', '--worktree');
  await box.crew('wait', 'flint', '--state', 'working');
  expect((await box.run(['land', 'flint', '--yes'])).stderr).toContain('middle of a turn');
});
