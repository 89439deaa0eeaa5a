// What version 0.1.0 stored opens whole, and its work goes on. scripts/record-state.test.js makes the archive.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { decode, packetSchema, presenceSchema } from '../../src/crew/stations/link/packets.ts';
import { readRecord } from '../../src/tasks/ledger.ts';
import { hands, handsText, Piped } from '../support/piped.js';
import { Sandbox } from '../support/sandbox.js';
import { build, PASS, Staffed } from '../support/staffed.js';
import { Taiga } from '../support/taiga.js';
import { restoreArchive, secondCrew } from './archive.js';

vi.setConfig({ testTimeout: 180_000 });

const FAKE_GH = fileURLToPath(new URL('../support/fake-gh.js', import.meta.url));

async function restored(turns = {}) {
  const box = new Sandbox({ git: false }).link('grep');
  // The stations' hub is away: this one hangs up on every call.
  const hub = createServer((socket) => socket.destroy());
  await new Promise((resolve) => hub.listen(0, '127.0.0.1', resolve));
  const hubUrl = `nats://127.0.0.1:${hub.address().port}`;
  restoreArchive(box, { NATS: hubUrl, TAIGA: (await Taiga.start()).url });
  box.write('../agents/turns.json', JSON.stringify(turns));
  box.write('../bin/gh', `#!/bin/sh\nexec node '${FAKE_GH}' "$@"\n`, { mode: 0o755 });
  const { prompts, reaches } = Staffed.prototype;
  Object.assign(box, { prompts, reaches, runReaches: Piped.prototype.runReaches });
  const api = secondCrew(box);
  onTestFinished(async () => {
    for (const each of [box, api]) await each.run(['stop']);
    hub.close();
    expect(box.read('.git/crew/server.log') + api.read('.git/crew/server.log'), 'a server logged a fault').toBe('');
  });
  return { box, api, hubUrl };
}

const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('nothing that 0.1.0 stored is missing', async () => {
  const { box, api, hubUrl } = await restored();
  const events = jsonLines(box.read('.git/crew/events.jsonl'));
  const { value: away } = JSON.parse(box.read('.git/crew/away.json'));
  expect(box.git('config', 'core.hooksPath')).toContain('crew/githooks');
  expect((await box.run(['board'])).stderr).toContain('Unset core.hooksPath');

  const reports = JSON.parse(box.read('../reports.json'));
  // Task 004 is approved and was never run, which 0.1.0 did not count as a need.
  reports.crews[0].needs++;
  for (const [words, said] of Object.entries(reports))
    expect(JSON.parse(await box.crew(...words.split(' '), '--json')), words).toMatchObject(said);
  expect(jsonLines(await box.crew('events', '-n', '1000')).slice(0, events.length)).toEqual(events);
  // Which of the two it reports depends on how long ago they were.
  expect([away.left.at, away.last.since]).toContain((await box.json('digest')).since);
  const stopped = (await box.json('status')).needs.find(({ kind }) => kind === 'stopped');
  const { value: roster } = JSON.parse(box.read('.git/crew/roster.json'));
  expect(roster).toHaveLength(11);
  expect(stopped.text).toBe(`${roster.map(({ name }) => name).join(', ')} can be resumed`);
  expect(await box.crew('accept')).not.toContain('grep');
  for (const each of [box, api]) expect((await each.run(['station', 'list'])).stderr).toContain(hubUrl);

  for (const name of readdirSync(join(box.stateDir, 'tasks'))) {
    const [id, revision] = name.split('.');
    expect(readRecord(box, id, Number(revision))).toEqual(JSON.parse(box.read(`.git/crew/tasks/${name}`)));
  }
  const packets = [...box.read('../packets.txt').matchAll(/^(\S+) (.*)$/gm)];
  expect(packets).toHaveLength(4);
  for (const [, subject, json] of packets) {
    const schema = subject.includes('presence') ? presenceSchema : packetSchema;
    expect(decode(schema, Buffer.from(json)), subject).toMatchObject(JSON.parse(json));
  }

  // The archive keeps no file's time, by which crew would know that these came last.
  await box.crew('office', 'uninstall', '--yes');
  await box.crew('uninstall', '--yes');
  expect(box.read('.claude/settings.json'), 'as the receipts have it').toBe('{ "model": "mine" }\n');
});

test('crew resume carries the work of 0.1.0 on to its end', async () => {
  const { box } = await restored({
    'task-005': [build('queued.txt')],
    'task-006': ['grep half building.txt && crew done'],
    'task-007': Array(2).fill(build('asking.txt')),
    ...Object.fromEntries(['005.1', '006.1', '007.1', '008.1', '009.2'].map((round) => [`review-${round}`, [PASS]])),
    'qa-tester-r2.1': [hands()],
    'reviewer-r2.1': [hands()],
    'coherence-auditor-r2.1': [handsText('## Judgements\n- none')],
  });
  // There is no sandbox here, and the cards of that version did not say that the gates run unconfined.
  expect(await box.refused(['close', '011', '--yes'])).toContain('to let it run unconfined: crew approve 011');
  await box.crew('approve', '005', '006', '007', '008', '009', '011', '014', '--yes');
  await box.crew('resume');
  await box.reaches('013', { merged: true });
  await box.crew('reply', '007', 'Blue');
  await box.crew('close', '011', '--yes');
  await box.runReaches({ status: 'ended' }, 'r2');
  const finished = ['005', '006', '007', '008', '009', '014'];
  for (const id of finished) await box.reaches(id, { waitsFor: 'merge' });
  for (const id of finished) await box.crew('close', id, '--yes');
  await box.crew('prove', '012', 'lab');

  const stages = (await box.json('board')).map(({ id, status, merged }) => `${id} ${status}${merged ? ' merged' : ''}`);
  expect(stages.filter((stage) => !stage.endsWith('done merged')).sort()).toEqual([
    '002 draft',
    '003 draft',
    '004 approved',
    '010 blocked',
  ]);
  const landed = { ready: 'good', landing: 'good', building: 'half', 'handed-over': 'good', 'in-review': 'better' };
  for (const [name, text] of Object.entries(landed)) expect(box.git('show', `main:${name}.txt`)).toBe(text);

  await box.crew('wait', 'ada');
  const prompts = box.prompts('ada');
  expect(prompts).toEqual([
    expect.stringContaining('First in the queue'),
    expect.stringContaining('Second in the queue'),
  ]);
  expect(readFileSync(/\/\S+report\.txt/.exec(prompts[0])[0], 'utf8')).toBe('The report.\n');
});

test('a pull request that 0.1.0 opened is followed to its merge', async () => {
  const { box, api } = await restored();
  const [{ branch, url }] = await api.json('board');
  const state = JSON.parse(box.read('../github.json'));
  expect(state.pulls).toMatchObject([{ url, state: 'OPEN' }]);
  const oid = api.git('rev-parse', branch);
  box.git('-C', '../origin.git', 'update-ref', 'refs/heads/main', oid);
  Object.assign(state.pulls[0], { state: 'MERGED', headRefOid: oid, mergeCommit: { oid } });
  box.write('../github.json', JSON.stringify(state));
  await api.crew('sync');
  expect(await api.json('board')).toMatchObject([{ merged: true }]);
  expect(existsSync(join(box.base, 'api-001'))).toBe(false);
});

test('a file that is damaged, or from a newer crew, is named and left as it is', async () => {
  const { box } = await restored();
  const readers = {
    'tasks/004.1.json': ['run', '004', '--no-agent'],
    'accepted.json': ['accept', '--yes'],
    'reviews/011.json': ['diff', '011'],
    'graph-writes.json': ['graph', 'applied', '1'],
    'office-hooks.json': ['office', 'uninstall', '--yes'],
    'runs.json': ['resume'],
    'roster.json': ['resume'],
    'mail.jsonl': ['resume'],
  };
  for (const [name, args] of Object.entries(readers)) {
    const path = `.git/crew/${name}`;
    const before = box.read(path);
    for (const text of ['{"version":99}\n', '{"version":1}\n{"message":7}\n']) {
      box.write(path, text);
      const { stderr } = await box.run(args);
      expect(stderr).toMatch(new RegExp(`${name} (is damaged|was written by a newer crew)`));
      expect(box.read(path)).toBe(text);
    }
    box.write(path, before);
  }
});
