import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FAKE_AGENT, Sandbox } from '../support/sandbox.js';

const LONG = 'all work and no play\n'.repeat(2000).trim();
const contentsIn = (prompt) => prompt.match(/\/\S+mail-board[^\s)]+/g).map((path) => readFileSync(path, 'utf8'));
const clean = (box) => box.git('clean', '-fdxq');

async function busy() {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  await box.send('ada', 'please ASK', '--wait');
  await box.crew('wait', 'ada', '--state', 'blocked');
  const attach = (text) => box.send('ada', 'see', '--file', box.write('../report.md', text));
  const takes = async (count) => {
    await box.crew('keys', 'ada', 'y');
    await expect.poll(() => ada.prompts().length).toBe(count + 1);
    return ada.prompts().slice(1).map(contentsIn);
  };
  return { box, ada, attach, takes };
}

test('long mail and attachments outlast git clean, and a later file does not take their name', async () => {
  const { box, attach, takes } = await busy();
  await box.send('ada', LONG);
  await attach('first');
  clean(box);
  await attach('second');
  clean(box);
  expect(await takes(3)).toEqual([[LONG], ['first'], ['second']]);
  await expect.poll(() => readdirSync(join(box.stateDir, 'mail-files'))).toEqual([]);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('a message that is sent again has its files', async () => {
  const { box, attach, takes } = await busy();
  const { id } = await attach('data');
  await box.crew('cancel', id);
  clean(box);
  await box.crew('resend', id);
  expect(await takes(1)).toEqual([['data']]);
});

test('mail that was queued with no private copy gets one, and fails if its file has gone already', async () => {
  const { box, ada, attach } = await busy();
  const [lost, lostText, kept] = [await attach('lost'), await box.send('ada', LONG), await attach('kept')];
  await box.crew('stop');
  rmSync(join(box.stateDir, 'mail-files'), { recursive: true });
  const board = join(box.repo, '.crew/mail-board');
  for (const name of readdirSync(board)) if (name !== 'report-2.md') rmSync(join(board, name));
  await box.shell();
  clean(box);
  await box.crew('resume');

  await expect.poll(() => box.message(kept.id)).toMatchObject({ status: 'submitted' });
  expect(ada.prompts().slice(1).map(contentsIn)).toEqual([['kept']]);
  for (const { id } of [lost, lostText])
    expect(await box.message(id)).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(/^its file .* is gone$/),
    });
});

test('the files of queued mail follow a project that is moved', async () => {
  const { box, ada, attach } = await busy();
  await attach('data');
  await box.crew('stop');
  const moved = join(box.base, 'moved');
  renameSync(box.repo, moved);
  Object.assign(box, { repo: moved, stateDir: join(moved, '.git/crew') });
  await box.crew('resume');
  await expect.poll(() => ada.prompts().slice(1).map(contentsIn)).toEqual([['data']]);
});

test('a briefing is written again for the next turn', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'ada', '--role', 'worker', '--', 'node', FAKE_AGENT, '--log', join(box.base, 'ada.log'));
  const briefing = box.read('.crew/members/ada/CREW.md');
  clean(box);
  expect(existsSync(join(box.repo, '.crew'))).toBe(false);
  await box.send('ada', 'WORK', '--wait');
  await box.crew('wait', 'ada', '--state', 'working');
  expect(box.read('.crew/members/ada/CREW.md')).toBe(briefing);
});
