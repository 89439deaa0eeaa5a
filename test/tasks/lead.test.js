import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { build, PASS, Staffed } from '../support/staffed.js';
import { TaskSandbox } from '../support/tasks.js';
import { connect } from '../support/tools.js';

vi.setConfig({ testTimeout: 120_000 });

/** A lead that has written a spec for each file, with its tool. */
async function leadWithSpecs(files, options) {
  const box = new Staffed({ tasks: [], ...options });
  await box.crew('start');
  const { call, client } = await connect(box, { member: 'lead' });
  let said;
  for (const file of files) said = await call('spec', { title: `Add ${file}`, files: [file], body: `Write ${file}.` });
  return { box, call, client, said };
}

const needsOf = async (box) => (await box.json('status')).needs.map(({ text }) => text);

test("a lead's specs are approved in one decision, and it hears once of each that is ready or stuck", async () => {
  const turns = {
    'task-001': [build('a.txt')],
    'task-002': ['crew ask "Which colour?"', build('b.txt')],
    'task-003': [build('c.txt', 'bad')],
    'review-001.1': [PASS],
    'review-002.1': [PASS],
  };
  const { box, said } = await leadWithSpecs(['a.txt', 'b.txt', 'c.txt'], { turns, config: { gateFailures: 1 } });
  expect(said).toContain('crew approve 001 002 003 --run');
  await box.crew('spec', 'Mine', '--files', 'd.txt');
  const terminal = box.open(['dashboard'], { rows: 60 });
  await terminal.shows('4 need you');
  terminal.press('F12', 'i');
  await terminal.shows('t all 3 together');
  terminal.press('t');
  await terminal.shows(
    /3 specs by lead[\s\S]*Write a\.txt[\s\S]*Write b\.txt[\s\S]*Write c\.txt[\s\S]*a approve and run all 3/,
  );
  terminal.press('a');

  const heard = () => box.prompts('lead').map((text) => /Task .*/.exec(text)[0]);
  await expect
    .poll(() => heard().sort(), { timeout: 60_000 })
    .toEqual([
      expect.stringContaining('Task 001, "Add a.txt", is ready to merge'),
      expect.stringContaining('Task 002, "Add b.txt", is stuck on a question: "Which colour?"'),
      expect.stringContaining('Task 003, "Add c.txt", is stuck: "the gate failed'),
    ]);
  await box.crew('restart');
  await box.crew('reply', '2', 'Green');
  await expect
    .poll(() => heard().slice(3), { timeout: 60_000 })
    .toEqual([expect.stringContaining('Task 002, "Add b.txt", is ready to merge')]);
  expect(await box.json('card', '4')).toMatchObject({ status: 'draft' });
});

test('none of the specs is approved if one has changed since they were shown', async () => {
  const { box, call } = await leadWithSpecs(['a.txt', 'b.txt']);
  const terminal = box.open();
  await terminal.shows('2 need you');
  terminal.press('F12', 'b');
  await terminal.shows('Enter open');
  terminal.press('Enter');
  await terminal.shows('t all 2 together');
  terminal.press('t');
  await terminal.shows('2 specs by lead');
  await call('spec', { title: 'Add b.txt', draft: '2', files: ['secret.txt'] });
  terminal.press('a');
  await terminal.shows('Task 002 has changed since you looked');
  expect((await box.json('board')).map(({ status }) => status)).toEqual(['draft', 'draft']);
});

test('the briefing names a tool for each step, and the lead mends a draft with one', async () => {
  const { box, call, client } = await leadWithSpecs(['a.txt', 'b.txt']);
  const named = [...box.read('.crew/members/lead/CREW.md').matchAll(/`([\w-]+)` tool/g)].map(([, name]) => name);
  expect(named).toEqual(expect.arrayContaining(['board', 'spec-template', 'spec', 'card']));
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));

  const path = '.claude/tasks/002-add-b-txt.md';
  box.write(path, box.read(path).replace('files:', 'model: critical\nfiles:'));
  const before = box.read(path);
  await call('spec', { title: 'Add more', draft: '2', files: ['b.txt', '#c.txt'], after: ['1'] });
  expect(await box.json('card', '2')).toMatchObject({
    author: 'lead',
    terms: { spec: '# Add more\n\nWrite b.txt.\n', files: ['b.txt', '#c.txt'], after: ['001'], model: 'critical' },
  });
  expect(readdirSync(join(box.stateDir, 'drafts')).map((name) => box.read(`.git/crew/drafts/${name}`))).toEqual([
    before,
  ]);
  expect(await call('card', { task: '2' })).toContain('002 Add more');
  await box.crew('approve', '2', '--yes');
  expect(await call('spec', { title: 'Again', draft: '2' })).toContain('Only a draft can be rewritten');
});

test("the first release's lead, which init wrote, gives way to today's unless the person has edited it", async () => {
  const box = new Staffed({});
  const released = `---

name: lead
description: Splits the person's request into parts, hands them out and keeps the mission current
role: coordinator
---

You lead this crew. Turn the person's request into parts that touch different files, summon members for them, and check what comes back before you report it. Keep the mission record current with the \`mission_set\` tool, since the person follows the work there. Ask the person when a choice changes what gets built.
`;
  box.write('../home/.config/crew/personas/lead.md', released);
  expect(await box.crew('persona', 'show', 'lead')).toContain('into specs');
  box.write('../home/.config/crew/personas/lead.md', `${released}Be brief.\n`);
  expect(await box.crew('persona', 'show', 'lead')).toContain('Be brief.');
});

test('approve takes several and asks once, and --run starts them as room and order allow', async () => {
  const tasks = ['files: [a.txt]', 'files: [b.txt]\nafter: [1]', 'files: [c.txt]', 'files: [d.txt]', 'files:'];
  const box = new Staffed({ tasks, config: { parallelTasks: 2 } });
  expect(await box.refused(['approve', '1', '5', '--yes', '--run'])).toContain('Task 005 has no files');
  expect(await box.refused(['approve', '1', '--yes', '--run', '--client', 'nobody'])).toContain('nobody');
  expect(await box.refused(['approve', '1', '--yes', '--client', 'other'])).toContain('go with --run');
  expect(await box.json('card', '1')).toMatchObject({ status: 'draft' });

  const terminal = box.open(['approve', '1', '2', '3', '4', '--run', '--client', 'other'], { rows: 80 });
  await terminal.shows(/Job 001[\s\S]*worker: other[\s\S]*Job 004[\s\S]*Approve and run tasks 001, 002, 003, 004\?/);
  terminal.pty.write('y\n');
  await terminal.shows(
    /001: building[\s\S]*002: approved \(waits for task 001[\s\S]*003: building[\s\S]*004: approved \(queued/,
  );
  expect(await box.json('list')).toMatchObject([{ client: 'other' }, { client: 'other' }]);
  expect(await needsOf(box)).toEqual(['approve? Job 005']);
});

test('a worktree that cannot be prepared blocks its task, and a retry prepares it again', async () => {
  const box = new Staffed({ config: { prepare: 'test -e ../open && touch ../prepared' } });
  expect(await box.refused(['approve', '1', '--yes', '--run'])).toContain('could not be prepared');
  box.write('../open', '');
  await box.crew('retry', '1');
  await box.hasMembers('task-001');
  expect(box.read('../prepared')).toBe('');
});

test('an approved task that nothing will start stays in Needs you, with the way on', async () => {
  const box = new Staffed({
    tasks: ['files: [a.txt]', 'files: [a.txt]', 'files: [c.txt]\nafter: [4]', 'files: [d.txt]'],
  });
  expect(await box.json('approve', '1', '2', '3', '--yes')).toMatchObject(Array(3).fill({ status: 'approved' }));
  expect(await box.crew('status')).toContain('start? Job 001 (nothing starts it until: crew run 001)');
  await box.crew('run', '1', '--no-agent');
  await box.crew('run', '2', '3');
  rmSync(join(box.repo, '.claude/tasks/004-job.md'));
  await expect
    .poll(async () => (await needsOf(box)).sort())
    .toEqual(['approve? Job 003', expect.stringMatching(/^start\? Job 002 .*has no agent.*crew run 001/)]);
  expect(await box.crew('board')).toContain('after task 004, which is gone');
  await box.crew('run', '1');
  await expect.poll(() => needsOf(box)).toEqual(['approve? Job 003']);
});

test('two specs that name one branch are not approved together', async () => {
  const box = new TaskSandbox();
  await box.draft();
  const copy = box.read('.claude/tasks/001-change-a.md').replace('id: 001', 'id: 002');
  box.write('.claude/tasks/002-copy.md', copy);
  expect(await box.refused(['approve', '1', '2', '--yes'])).toContain('which task 001 has');
  expect(await box.task('001')).toMatchObject({ status: 'draft' });
});
