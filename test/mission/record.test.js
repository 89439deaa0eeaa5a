import { existsSync, mkdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { validateMission } from '../../src/mission/record/validate.ts';
import { Sandbox } from '../support/sandbox.js';

const TIME = '2027-01-01T09:00:00Z';
const record = (fields) => ({ title: 'T', started: TIME, tasks: [], ...fields });
const task = (fields) => record({ tasks: [{ text: 'a', ...fields }] });
const nested = (depth) => (depth === 0 ? [] : [{ text: 'a', tasks: nested(depth - 1) }]);

test.each([
  [[], 'must be an object'],
  [record({ title: ' ' }), 'title must be text'],
  [record({ started: undefined }), 'started is missing'],
  [record({ started: '2027-01-01' }), 'RFC 3339'],
  [record({ started: '2027-02-30T09:00:00Z' }), 'RFC 3339'],
  [record({ started: '2027-01-01T09:00:00' }), 'RFC 3339'],
  [record({ lanes: [] }), 'exactly one'],
  [record({ tasks: undefined }), 'exactly one'],
  [record({ status: '' }), 'status must be text'],
  [record({ status_at: TIME }), 'status_at needs a status'],
  [record({ titel: 'x' }), 'Did you mean "title"?'],
  [task({ text: '' }), 'tasks[0].text'],
  [task({ owner: 7 }), 'owner must be text'],
  [task({ lanes: [] }), 'unknown field "lanes"'],
  [task({ active: 'yes' }), 'true or false'],
  [task({ done: true }), 'RFC 3339'],
  [task({ active: true, done: TIME }), 'both active and done'],
  [task({ started: TIME }), 'only a lane or a task with nested tasks'],
  [record({ tasks: nested(65) }), '64 levels'],
])('%j is refused', (value, cause) => {
  expect(() => validateMission(value)).toThrow(cause);
});

test.each([
  [record({ tasks: undefined, lanes: [{ text: 'a', started: TIME }] }), 0, 1],
  [
    task({ started: '2027-01-01t09:00:00.5+02:00', done: TIME, active: false, tasks: [{ text: 'b', active: true }] }),
    1,
    2,
  ],
  [record({ status: 'no stamp' }), 0, 0],
  [record({ tasks: nested(64) }), 0, 64],
])('%j is valid', (value, done, total) => {
  expect(validateMission(value)).toMatchObject({ done, total });
});

test('set stamps times, keeps the age of an unchanged status, and {} deletes', async () => {
  const box = new Sandbox();
  const set = (value) => box.json('mission', 'set', JSON.stringify(value));
  expect(await box.crew('mission')).toBe('{}\n');
  const first = await set({ title: 'T', status: 'fine', lanes: [{ text: 'a', tasks: [{ text: 'b', done: true }] }] });
  for (const time of [first.started, first.status_at, first.lanes[0].tasks[0].done]) {
    expect(Date.now() - Date.parse(time)).toBeLessThan(60_000);
  }
  expect(first.lanes[0].done).toBeUndefined();
  expect(await box.crew('mission')).toBe(box.read('.crew/mission.json'));
  expect((await set({ title: 'T', status: 'fine', tasks: [] })).status_at).toBe(first.status_at);
  expect((await set({ title: 'T', status: 'late', tasks: [] })).status_at).not.toBe(first.status_at);
  expect(box.git('status', '--porcelain')).toBe('');
  await set({});
  expect(existsSync(join(box.repo, '.crew/mission.json'))).toBe(false);
  expect(existsSync(join(box.stateDir, 'server.log')), 'no server was started').toBe(false);
});

test('a BOM and CRLF are read like a clean file, from a file and from standard input', async () => {
  const box = new Sandbox();
  const text = `\ufeff${JSON.stringify(record(), null, 2).replaceAll('\n', '\r\n')}\r\n`;
  box.write('.crew/mission.json', text);
  expect(await box.run(['mission'], { encoding: 'buffer' })).toMatchObject({
    exitCode: 0,
    stdout: new Uint8Array(Buffer.from(text)),
  });
  expect((await box.run(['mission', 'set', '-'], { input: text })).exitCode).toBe(0);
  expect(JSON.parse(box.read('.crew/mission.json'))).toEqual(record());
});

test('a broken record is printed as it is, with its fault; a bad value changes nothing', async () => {
  const box = new Sandbox();
  const broken = '{\n  "title": "T"\n  "tasks": []\n}';
  box.write('.crew/mission.json', broken);
  expect(await box.run(['mission'])).toMatchObject({
    exitCode: 1,
    stdout: broken,
    stderr: expect.stringContaining('line 3'),
  });
  expect(await box.run(['mission', 'set', '{"title":"T"}'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('exactly one'),
  });
  expect((await box.run(['mission', 'set', '-'], { input: '['.repeat(200_000) })).exitCode).toBe(2);
  expect(box.read('.crew/mission.json')).toBe(broken);
});

test.each([
  ['a folder', 'not a regular file', (path) => mkdirSync(path)],
  ['a pipe', 'not a regular file', (path) => execaSync('mkfifo', [path])],
  [
    'a file past the limit',
    '64 MiB',
    (_, box) => truncateSync(box.write('.crew/mission.json', ''), 64 * 1024 * 1024 + 1),
  ],
])('%s is refused by reader and setter', async (_, cause, make) => {
  const box = new Sandbox();
  box.write('.crew/other', '');
  make(join(box.repo, '.crew/mission.json'), box);
  for (const args of [['mission'], ['mission', 'set', '{}']]) {
    expect(await box.run(args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(cause) });
  }
});
