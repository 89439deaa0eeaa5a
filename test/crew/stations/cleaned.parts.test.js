import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { joinStations, seesMember, startNats } from '../../support/stations.js';

const FLINT = 'buildbox:atlas:flint';

test('mail between stations outlasts git clean on either', async () => {
  const nats = await startNats();
  const [laptop, buildbox] = await joinStations(nats, 'laptop', 'buildbox');
  const flint = await buildbox.agent('flint');
  await seesMember(laptop, FLINT);
  await buildbox.send('flint', 'please ASK', '--wait');

  await nats.kill();
  const text = 'x'.repeat(40_000);
  const { id } = await laptop.send(FLINT, text, '--file', laptop.write('../report.md', 'data'));
  laptop.git('clean', '-fdxq');
  await nats.start();
  await expect.poll(() => buildbox.message(id)).toMatchObject({ status: 'queued' });
  buildbox.git('clean', '-fdxq');
  await buildbox.crew('keys', 'flint', 'y');

  await expect.poll(() => laptop.message(id)).toMatchObject({ status: 'submitted' });
  const paths = flint.prompts()[1].match(/\/\S+mail-board[^\s)]+/g);
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual([text, 'data']);
});

test('the files of mail to the person outlast git clean until it is dismissed', async () => {
  const [laptop, buildbox] = await joinStations(await startNats(), 'laptop', 'buildbox');
  await buildbox.agent('flint');
  await seesMember(laptop, FLINT);
  await laptop.send('buildbox:atlas:person', 'see', '--file', laptop.write('../report.md', 'data'));
  await expect.poll(() => buildbox.crew('status')).toContain('says: see');
  const [{ files }] = await buildbox.json('inbox');
  buildbox.git('clean', '-fdxq');
  await buildbox.crew('status');
  expect(readFileSync(files[0], 'utf8')).toBe('data');

  const terminal = buildbox.open();
  await terminal.shows('flint');
  terminal.press('F12', 'i');
  await terminal.shows('says: see');
  buildbox.git('clean', '-fdxq');
  terminal.press('d');
  await expect.poll(() => readdirSync(`${buildbox.stateDir}/mail-files`)).toEqual([]);
  expect(readFileSync(files[0], 'utf8')).toBe('data');
});
