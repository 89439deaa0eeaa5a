// Each way in which a task can sit for ever ends in Needs you.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { FAKE_AGENT } from '../support/sandbox.js';
import { build, PASS, Staffed, until } from '../support/staffed.js';

const FAKE_CLAUDE = fileURLToPath(new URL('../support/fake-claude.js', import.meta.url));
const QUICK = { stallSeconds: 1 };
const REVIEWED = { 'review-001.1': [PASS] };

async function need(box, pattern) {
  const needs = async () => (await box.json('status')).needs;
  const shows = expect.objectContaining({ text: expect.stringMatching(pattern) });
  await expect.poll(needs, { interval: 100 }).toContainEqual(shows);
  return (await needs()).find(({ text }) => pattern.test(text));
}

/** Gives the first answer to the most urgent need, as the person does. */
async function agree(box, label) {
  const terminal = box.open();
  await terminal.shows('need');
  terminal.press('F12', 'i');
  await terminal.shows(label);
  terminal.press('y');
}

/** Starts a task with a client of the person's own, whose command is made from the repository. */
function withClient(commandFor, config = QUICK) {
  const box = new Staffed({ config });
  box.settings({ forcedClient: 'own', reviewClient: 'person', clients: { own: { command: commandFor(box) } } });
  return box.start();
}

const fakeAgent = (flags) => (box) => `node ${FAKE_AGENT} ${flags} --log ${box.write('../agents/task-001.log', '')}`;

test('a worker that hangs is reported, and a restart gets the task done', async () => {
  const turns = { 'task-001': [until('never'), build('a.txt')], ...REVIEWED };
  const box = await new Staffed({ turns, config: QUICK }).start();
  await need(box, /^stalled: task-001 has printed nothing for 1 s/);
  await agree(box, 'restart it');
  await box.reaches('001', { status: 'done' });
});

test('a worker that hangs after done keeps the gate waiting, and is reported until it goes on', async () => {
  const turns = { 'task-001': [`${build('a.txt')}; ${until('go')}`], ...REVIEWED };
  const box = await new Staffed({ turns, config: QUICK }).start();
  await box.reaches('001', { stage: 'gating' });
  await need(box, /task-001 has printed nothing/);
  box.write('../go', '');
  await box.reaches('001', { status: 'done' });
  expect((await box.json('status')).needs).toMatchObject([{ lead: 'merge?' }]);
});

test('a worker that ends without a fault is reported, and can be resumed', async () => {
  const box = await withClient(() => `sh -c '[ -e "$HOME/once" ] && exec cat; touch "$HOME/once"'`);
  const { answers } = await need(box, /task-001 has ended \(exit code 0\)\. crew resume task-001/);
  await agree(box, answers.yes);
  await need(box, /task-001 (has not finished starting|reports no state)/);
});

test('a brief waits for a client that reports nothing at first, and the person is told', async () => {
  const box = await withClient(fakeAgent('--slow'));
  await need(box, /task-001 reports no state/);
  // A message to any other silent program fails by the time that this one's does.
  await box.crew('summon', 'silent', '--', 'cat');
  expect((await box.run(['message', 'silent', 'hello', '--wait'])).stderr).toContain('never reports');
  process.kill((await box.member('task-001')).pid, 'SIGUSR1');
  await expect.poll(() => box.prompts('task-001').at(-1).prompt).toContain('Build task 001');
});

test.each([
  ['the relay', {}],
  ['crew mcp', { WITHOUT_RELAY: '1' }],
])("a brief waits until the client has listed crew's tools through %s", async (_, env) => {
  const box = new Staffed({ config: QUICK });
  box.write('../bin/claude', `#!/bin/sh\nexec node ${FAKE_CLAUDE} "$@"\n`, { mode: 0o755 });
  box.settings({ forcedClient: 'claude', reviewClient: 'person' });
  Object.assign(box.env, env);
  await box.start();
  expect(await need(box, /has not loaded crew's tools/)).toMatchObject({ answers: { yes: 'send it without them' } });
  await box.killServer();
  await expect.poll(() => box.json('inbox')).toMatchObject([{ status: 'queued', reason: 'tools' }]);
  process.kill((await box.member('task-001')).pid, 'SIGUSR1');
  await expect.poll(() => box.json('inbox')).toMatchObject([{ status: 'accepted' }]);
});

test('a worker is neither reminded nor blamed while its brief is lost', async () => {
  const box = await withClient(fakeAgent('--ignore-enters 9'), { nudgeSeconds: 1 });
  await need(box, /^message uncertain: it was not submitted.*Build task 001/);
  await box.comesToRest();
  expect(await box.json('inbox')).toHaveLength(1);
});

/** A client that ends every turn with this error. */
function failingWith(error, config) {
  const source = `const report = (state) => process.stdout.write('\\x1b[?2004h\\x1b]7501;state=' + state + '\\x07');
    process.stdin.setRawMode(true).on('data', (text) => text.includes(13) && ['working', 'error:msg=${btoa(error)}'].map(report));
    report('idle');`;
  return withClient((box) => `node ${box.write('../fails.cjs', source)}`, config);
}

test('a task whose turns fail is blocked with the error', async () => {
  const box = await failingWith('Bad key', { nudgeSeconds: 1 });
  await box.reaches('001', { status: 'blocked', note: 'task-001 stopped without done; its turn failed: Bad key' });
});

test('a usage limit with no known end is reported', async () => {
  await need(await failingWith('Rate limit exceeded'), /usage limit with no known end\. See crew reassign 001/);
});

test('a task whose worker was still to be summoned at a power cut can be resumed', async () => {
  const box = new Staffed({});
  // crew asks Codex for its settings before it summons it.
  box.write('../home/.codex/config.toml', '');
  box.write('../bin/codex', '#!/bin/sh\necho > "$HOME/asked"; exec cat > /dev/null\n', { mode: 0o755 });
  box.settings({ forcedClient: 'codex', reviewClient: 'person' });
  await box.crew('approve', '001', '--yes');
  const run = box.run(['run', '001']);
  await expect.poll(() => existsSync(join(box.home, 'asked'))).toBe(true);
  run.kill();
  await box.killCrew();
  await need(box, /it has no agent since crew stopped\. Run crew resume/);
});

test('a queued task says why its wait will not end', async () => {
  const after = (file, names) => `files: [${file}.txt]\nafter: [${names}]`;
  const tasks = ['files: [a.txt]', after('b', '001'), after('c', '004'), 'files: [d.txt]'];
  const box = new Staffed({ tasks, turns: { 'task-001': [build('a.txt', 'bad')] }, config: { gateFailures: 1 } });
  box.ids.pop();
  await box.start();
  expect(await need(box, /waits for task 001, which is blocked/)).toMatchObject({ task: '002' });
  box.git('rm', '--quiet', '.claude/tasks/004-job.md');
  expect(await need(box, /approve\? Job 003/)).toMatchObject({
    details: expect.stringContaining('004, which is gone'),
  });
});
