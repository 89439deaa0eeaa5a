import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TaskSandbox } from '../support/tasks.js';

const AGENT = { env: { CREW_AGENT: 'flint' } };

test('a task goes from its spec to a merge, is undone, and lands whole once it is mended', async () => {
  const box = new TaskSandbox({ verify: 'cat src/a.txt' });
  const start = box.tip();
  const task = await box.started({ files: ['src/'] });
  expect(task).toMatchObject({ id: '001', branch: 'crew/001-change-a' });
  await box.pass(task, { 'src/a.txt': 'two\n', 'src/new.txt': 'new\n' });
  const card = await box.json('card', '1');
  expect(card).toMatchObject({ waitsFor: 'merge', changed: ['src/a.txt', 'src/new.txt'], hasBaseMoved: false });
  expect(card.diff).toContain('+two');
  expect(await box.refused(['close', '1'])).toContain('add --yes');
  expect(box.tip()).toBe(start);

  const closed = await box.run(['close', '1', '--yes', '--seen', card.seen], { cwd: task.dir });
  expect(closed).toMatchObject({ exitCode: 0, stdout: 'Task 001: done, merged.\n' });
  expect(box.read('src/a.txt')).toBe('two\n');
  expect(existsSync(task.dir)).toBe(false);
  expect(readFileSync(task.path, 'utf8')).toMatch(/status: done\n.*merged: true\n/s);
  const log = box.read('.claude/crew/log.jsonl').trim().split('\n');
  expect(log.map((line) => JSON.parse(line).event)).toEqual(['dispatch', 'gate', 'review', 'close']);

  const merge = box.tip();
  await box.crew('undo', '1', '--yes');
  expect(box.tip('main^')).toBe(merge);
  expect(box.tip('main^{tree}')).toBe(box.tip(`${start}^{tree}`));
  expect(await box.task('001')).toMatchObject({ status: 'building', merged: false });

  await box.pass(task, { 'src/b.txt': 'mended\n' });
  await box.crew('close', '1', '--yes');
  expect(['a', 'b', 'new'].map((name) => box.read(`src/${name}.txt`))).toEqual(['two\n', 'mended\n', 'new\n']);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test.each([
  'approve 1 --yes',
  'close 1 --yes',
  'undo 1 --yes',
  'drop 1 --yes',
  'retry 1',
  'reply 1 no',
  'prove 1 lab',
  'deploy',
])('an agent may not run crew %s', async (command) => {
  expect(await new TaskSandbox().refused(command.split(' '), AGENT)).toContain('Only the person may');
});

test('a member of a running crew can neither pass nor merge a task', async () => {
  const box = new TaskSandbox();
  const task = await box.started();
  const { env } = await box.agent('flint');
  box.edit({ 'src/a.txt': 'two\n' }, task.dir);
  await box.crew('done', '1');
  expect(await box.refused(['verdict', '1', 'pass'], { env })).toContain("Only this round's reviewer");
  await box.crew('verdict', '1', 'pass');
  expect(await box.refused(['close', '1', '--yes'], { env })).toContain('Only the person may');
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
});

test('an approval that an agent writes into the file starts nothing', async () => {
  const box = new TaskSandbox();
  box.write('.claude/tasks/001-a.md', '---\nstatus: approved\nfiles: src/\n---\n# A\n');
  expect(await box.refused(['run', '1', '--no-agent'], AGENT)).toContain('has not approved');
});

test('a spec or a command that changes after approval needs approving again, but a tick or a note does not', async () => {
  const box = new TaskSandbox();
  const { path } = await box.reviewed();
  writeFileSync(path, `${readFileSync(path, 'utf8').replace('[ ]', '[x]')}\n## Notes\n\nEasy.\n`);
  const { seen, waitsFor } = await box.json('card', '1');
  expect(waitsFor).toBe('merge');
  box.configure({ verify: 'true && true' });
  expect(await box.refused(['close', '1', '--yes'])).toContain('crew approve 001');
  expect(await box.refused(['approve', '1', '--yes', '--seen', seen])).toContain('changed since you looked');
  expect(await box.json('approve', '1', '--yes')).toMatchObject({ status: 'building' });
});

test('rounds of review run out, whatever the file says, until the person allows another', async () => {
  const box = new TaskSandbox({ reviewRounds: 1 });
  const task = await box.started();
  box.edit({ 'src/a.txt': 'two\n' }, task.dir);
  await box.crew('done', '1');
  expect(await box.json('verdict', '1', 'changes', 'Too short')).toMatchObject({ status: 'blocked' });
  writeFileSync(
    task.path,
    readFileSync(task.path, 'utf8').replace('rounds: 1', 'rounds: 0').replace('blocked', 'building'),
  );
  expect(await box.refused(['review', '1'])).toContain('crew retry');
  await box.crew('retry', '1');
  expect(await box.json('done', '1')).toMatchObject({ status: 'review', rounds: 2 });
});

test('a task for an environment that agents cannot reach is pending until the person proves it', async () => {
  const box = new TaskSandbox({ environments: { lab: { proves: ['sound'], reachableFromAgents: false } } });
  await box.reviewed(undefined, { fields: 'env: Lab\n' });
  expect(await box.json('close', '1', '--yes')).toMatchObject({ status: 'pending-lab', waitsFor: 'proof' });
  expect(await box.json('prove', '1', 'lab')).toMatchObject({ status: 'done', merged: true });
});

test('a task waits for those that it comes after, and for those that have its files', async () => {
  const box = new TaskSandbox();
  await box.reviewed();
  await box.draft({ title: 'Later', files: ['README.md'], fields: 'after: [1]\n' });
  await box.draft({ title: 'Rival', files: ['src/'] });
  for (const id of ['2', '3']) await box.crew('approve', id, '--yes');
  expect(await box.refused(['run', '--all', '--no-agent'])).toMatch(/002 waits .* merged.*003 waits .* files/);
  await box.crew('close', '1', '--yes');
  expect((await box.json('run', '--all', '--no-agent')).filter(({ worktree }) => worktree)).toHaveLength(2);
});

test("a template's own words are never approved as a spec", async () => {
  const box = new TaskSandbox();
  const { path } = await box.draft({ title: 'Save $& more' });
  expect(readFileSync(path, 'utf8')).toMatch(/## Goal\n\nSave \$& more\n.*- \[ \] Save \$& more\n/s);
  const copy = (await box.crew('spec-template')).replace('NNN', '001');
  writeFileSync(path, copy);
  expect(await box.refused(['approve', '1', '--yes'])).toContain('still has the template\'s "What is true');

  box.write('.claude/crew/templates/task.md', '## Aim\n\nSay it here.\n');
  const own = await box.draft();
  expect(await box.refused(['approve', own.id, '--yes'])).toContain('still the bare template');
});

test("a copied spec cannot be approved with the other task's branch", async () => {
  const box = new TaskSandbox();
  const { path } = await box.started();
  box.write('.claude/tasks/002-copy.md', readFileSync(path, 'utf8').replace('id: 001', 'id: 002'));
  expect(await box.refused(['approve', '2', '--yes'])).toContain('which task 001 has');
});

test.each(['../log.jsonl', '/log.jsonl', null])('a log at %s does not keep a task from landing', async (log) => {
  const box = new TaskSandbox({ log });
  await box.reviewed();
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
  expect(existsSync(`${box.base}/log.jsonl`)).toBe(false);
});

test('a deploy that fails stays queued, and the merge stands', async () => {
  const box = new TaskSandbox({ deploy: { command: 'cat ../ready' } });
  await box.reviewed();
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true, waitsFor: 'deploy' });
  box.write('../ready', '');
  expect(await box.json('deploy')).toMatchObject([{ waitsFor: null }]);
});

const PLAIN = '---\nid: 007\nstatus: draft\nfiles:\n  - src/a.txt\n  - src/b.txt\n---\n# Café | b\n\nText.\n';
test.each([
  ['nothing special', PLAIN],
  ['a BOM', `\ufeff${PLAIN}`],
  ['CRLF', PLAIN.replaceAll('\n', '\r\n')],
  ['blank lines', `\n${PLAIN.replace(/(draft|a\.txt)\n/g, '$1\n\n')}`],
  ['capitals', PLAIN.replace('status: draft', 'Status: Draft').replace('files', 'FILES')],
  ['brackets, quotes and comments', PLAIN.replace(/files:.*b\.txt/s, `files: ["src/a.txt", './src/b.txt'] # both`)],
])('a task file with %s reads the same, and is rewritten only in its status', async (_, text) => {
  const box = new TaskSandbox();
  box.write('.claude/tasks/007-a.md', text);
  expect(await box.json('approve', '7', '--yes')).toMatchObject({ id: '007', title: 'Café | b', status: 'approved' });
  const { terms } = await box.json('card', '7');
  expect(terms).toMatchObject({ files: ['src/a.txt', 'src/b.txt'], spec: '# Café | b\n\nText.\n' });
  expect(box.read('.claude/tasks/007-a.md')).toBe(text.replace(/draft/i, 'approved'));
});

test('a broken or doubled task file is named with its cause, and hides no other', async () => {
  const box = new TaskSandbox();
  box.edit({
    '.claude/tasks/001-broken.md': '---\nstatus: draft\nwhat\n---\n',
    '.claude/tasks/002-one.md': '---\n---\n',
    '.claude/tasks/0002-two.md': '---\n---\n',
    '.claude/tasks/1234-fine.md': '---\n---\n# This | that\n',
  });
  const output = await box.refused(['board']);
  expect(output).toMatch(/001-broken\.md: .ine 3: "what"/);
  expect(output).toContain('have the same number');
  expect(box.read('.claude/tasks/BOARD.md')).toContain('| 1234 | This \\| that |');
});

test('a wrong value in the configuration is an error, and doctor names a misspelt key', async () => {
  const box = new TaskSandbox({ reviewRounds: 'two' });
  expect(await box.refused(['board'])).toMatch(/crew\.config\.json: reviewRounds must be integer/);
  box.configure({ baseBrunch: 'main' });
  const { stdout, stderr } = await box.run(['doctor']);
  expect(stdout + stderr).toMatch(/baseBrunch.*baseBranch/);
});
