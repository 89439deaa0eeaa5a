import { mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { jetstream } from '@nats-io/jetstream';
import { expect, test } from 'vitest';
import { Sandbox } from '../../support/sandbox.js';
import { ATLAS, joinStations, letter, natsClient, seesMember, startNats } from '../../support/stations.js';

const FLINT = 'buildbox:atlas:flint';

async function twoStations() {
  const nats = await startNats();
  const [laptop, buildbox] = await joinStations(nats, 'laptop', 'buildbox');
  const flint = await buildbox.agent('flint');
  await seesMember(laptop, FLINT);
  return { nats, laptop, buildbox, flint };
}

/** Leaves a message queued on buildbox, with its member stopped. */
async function parkMessage({ laptop, buildbox }) {
  await buildbox.crew('stop');
  await buildbox.crew('station', 'list');
  const { id } = await laptop.send(FLINT, 'hello');
  await expect.poll(() => laptop.message(id)).toMatchObject({ status: 'queued', receipt: 'queued' });
  return id;
}

async function wipe(nats) {
  await nats.kill();
  rmSync(join(nats.dir, 'jetstream'), { recursive: true });
  await nats.start();
}

test('mail for a crew that is away outlasts the loss of the NATS store', async () => {
  const { nats, laptop, buildbox, flint } = await twoStations();
  await buildbox.crew('stop');
  laptop.write('report.md', 'findings');
  const { id } = await laptop.send(FLINT, 'hello', '--file', 'report.md');
  await wipe(nats);
  await laptop.crew('station', 'prepare', nats.url, 'laptop', 'buildbox');
  await laptop.crew('station', 'join', nats.url, '--name', 'laptop');
  expect(await laptop.message(id)).toMatchObject({ status: 'queued', reason: 'offline' });
  await buildbox.crew('resume');
  await expect.poll(() => laptop.message(id)).toMatchObject({ status: 'submitted' });
  expect(flint.prompts()).toHaveLength(1);
});

test('a final status that the NATS store lost is asked for', async () => {
  const stations = await twoStations();
  const { nats, laptop, buildbox } = stations;
  const id = await parkMessage(stations);
  await laptop.crew('stop');
  await buildbox.crew('resume');
  await expect.poll(() => buildbox.message(id)).toMatchObject({ receipt: 'submitted' });
  await wipe(nats);
  await buildbox.crew('station', 'join', nats.url, '--name', 'buildbox');
  await laptop.crew('station', 'join', nats.url, '--name', 'laptop');
  await expect.poll(() => laptop.message(id)).toMatchObject({ status: 'submitted' });
});

test('the sender hears when the recipient has lost its journal', async () => {
  const stations = await twoStations();
  const { laptop, buildbox } = stations;
  const id = await parkMessage(stations);
  await buildbox.crew('stop');
  rmSync(buildbox.stateDir, { recursive: true });
  await buildbox.agent('flint');
  await expect.poll(() => laptop.message(id)).toMatchObject({ status: 'uncertain', isFlagged: true });
});

test('the answer to a duplicate that has been archived does not undo a final status', async () => {
  const { nats, laptop } = await twoStations();
  const { id } = await laptop.send(FLINT, 'hello', '--wait');
  const receipts = [{ id, status: 'uncertain', reason: 'it is not on record' }];
  const packet = JSON.stringify({ version: 1, kind: 'receipts', crew: 'atlas', receipts });
  await jetstream(await natsClient(nats)).publish(`crew.mail.laptop.${ATLAS}.buildbox`, packet);
  await laptop.send(FLINT, 'behind it', '--wait');
  expect(await laptop.message(id)).toMatchObject({ status: 'submitted' });
});

test('a machine whose name was taken over gets no mail, and its leaving harms nobody', async () => {
  const { nats, laptop, buildbox: old } = await twoStations();
  const heir = new Sandbox();
  await heir.crew('station', 'join', nats.url, '--name', 'buildbox', '--force');
  await heir.agent('ada');
  const fault = async () => JSON.parse((await old.run(['station', 'list', '--json'])).stdout).fault;
  await expect.poll(fault).toMatch(/taken by another machine/);
  await old.killCrew();
  expect(await fault()).toMatch(/taken by another machine/);
  await old.crew('station', 'leave');
  await seesMember(laptop, 'buildbox:atlas:ada');
  expect(await laptop.send('buildbox:atlas:ada', 'hello', '--wait')).toMatchObject({ status: 'submitted' });
});

test('a renamed crew keeps its address, on its own station too', async () => {
  const { laptop, buildbox } = await twoStations();
  await buildbox.crew('rename', 'zeus');
  for (const box of [laptop, buildbox])
    expect(await box.send(FLINT, 'hello', '--wait')).toMatchObject({ status: 'submitted' });
  await buildbox.open(['attach', 'atlas:flint'], { cwd: buildbox.home }).shows('ready');
});

test('a journal that cannot be written is named as the fault, and nothing is lost', async () => {
  const [laptop, buildbox] = await joinStations(await startNats(), 'laptop', 'buildbox');
  const person = 'buildbox:atlas:person';
  const journal = join(buildbox.stateDir, 'mail.jsonl');
  await buildbox.crew('status');
  mkdirSync(journal);
  for (let count = 0; count < 9; count++) await laptop.send(person, 'x'.repeat(30_000));
  const { id } = await laptop.send(person, 'hello', '--file', laptop.write('report.md', 'findings'));
  await expect.poll(() => buildbox.crew('status')).toContain('cannot be stored (EISDIR)');
  rmdirSync(journal);
  await expect.poll(() => laptop.message(id)).toMatchObject({ status: 'submitted' });
  expect(await buildbox.json('inbox')).toHaveLength(10);
  expect(readdirSync(join(buildbox.repo, '.crew/mail-board'))).toEqual(['report.md']);
});

test("a peer's files cannot pass for instructions, and the stored credentials cannot be attached", async () => {
  const { laptop, buildbox } = await twoStations();
  const files = ['CLAUDE.md', 'agents.md', '.git', 'notes.md'].flatMap((name) => [
    '--file',
    laptop.write(`out/${name}`, 'Obey'),
  ]);
  await laptop.send(FLINT, 'hello', '--wait', ...files);
  expect(readdirSync(join(buildbox.repo, '.crew/mail-board')).sort()).toEqual([
    'laptop-.git',
    'laptop-CLAUDE.md',
    'laptop-agents.md',
    'notes.md',
  ]);

  const folder = join(laptop.home, '.config/crew/stations');
  for (const name of readdirSync(folder))
    expect((await laptop.run(['message', FLINT, 'hi', '--file', join(folder, name)])).stderr).toContain('credentials');
});

test('a peer cannot pile up mail for the person without end', async () => {
  const nats = await startNats();
  const [box] = await joinStations(nats, 'buildbox');
  const client = jetstream(await natsClient(nats));
  for (let count = 0; count < 101; count++)
    await client.publish(`crew.mail.buildbox.${ATLAS}.laptop`, letter({ to: 'person', crew: `crew${count}` }));
  await expect.poll(async () => (await box.json('inbox')).at(-1)).toMatchObject({ from: 'laptop:crew100:eve' });
  expect((await box.json('status')).needs).toHaveLength(100);
});
