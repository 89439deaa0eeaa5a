import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';
import { twoCrews } from '../support/two-crews.js';

const board = (box) => join(box.repo, '.crew/mail-board');

test('a message reaches another crew under its full address, and the reply comes back', async () => {
  const { atlas, api, ada, bob } = await twoCrews();
  expect((await atlas.run(['message', 'API:Bob', 'hello', '--wait'], { env: ada.env })).stdout).toContain(
    'to api:bob: submitted',
  );
  expect(bob.prompts()).toEqual([expect.stringContaining('from atlas:ada] hello')]);
  await api.run(['message', `${hostname()}:atlas:ada`, 'back', '--wait'], { env: bob.env });
  expect(ada.prompts()).toEqual([expect.stringContaining('from api:bob] back')]);
  expect((await atlas.run(['message', 'api:bob', 'PING'], { env: ada.env })).stderr).toContain('within one crew');
});

test('broadcasts reach every crew once, and a partial delivery lists who was missed', async () => {
  const { atlas } = await twoCrews();
  const results = async (target) =>
    (await atlas.json('message', target, 'hi', '--wait')).deliveries.map(({ to, status }) => `${to} ${status}`);
  expect(await results('all-crews,ada,api:bob')).toEqual(['ada submitted', 'api:bob submitted']);
  expect(await results('all-stations')).toEqual(['ada submitted', 'api:bob submitted']);
  expect(await results('ada,api:nobody,nowhere:x')).toEqual(['ada submitted', 'api:nobody failed', 'nowhere:x failed']);
  for (const [target, exitCode] of [
    ['api:nobody', 1],
    ['apo:bob', 2],
    ['api:', 2],
    ['faraway:api:bob', 3],
  ]) {
    const sent = await atlas.run(['message', target, 'hi', '--json']);
    expect(sent.exitCode, target).toBe(exitCode);
    expect(JSON.parse(sent.stdout).deliveries).toMatchObject([{ to: target, status: 'failed' }]);
  }
});

test('mail for a stopped crew waits there, and a later failure is told to its sender', async () => {
  const { atlas, api, ada } = await twoCrews();
  await api.crew('stop');
  expect((await atlas.run(['message', 'api:bob', 'hello'], { env: ada.env })).stdout).toContain('queued: offline');
  await api.crew('release', 'bob');
  await expect.poll(ada.prompts).toEqual([expect.stringContaining('bob was released')]);
});

test("attachments go to each crew's board: names are kept, never overwritten, and board files are reused", async () => {
  const { atlas, api, ada, bob } = await twoCrews();
  atlas.write('deep/report.md', 'first');
  await atlas.crew('message', 'ada,api:bob', 'see', '--file', 'deep/report.md', '--wait');
  expect([ada, bob].map((each) => each.prompts()[0].split('] ')[1])).toEqual(
    [atlas, api].map((box) => `see (Attached: ${board(box)}/report.md) `),
  );
  atlas.write('report.md', 'second');
  atlas.write('.crew/mail-board/nested/inner.md', 'third');
  await atlas.crew(
    'message',
    'ada',
    '--wait',
    '--file',
    'report.md',
    '.crew/mail-board/report.md',
    '.crew/mail-board/nested/inner.md',
  );
  expect(ada.prompts()[1].match(/[\w-]+\.md/g)).toEqual(['report-2.md', 'report.md', 'inner.md']);
  expect(
    ['report.md', 'report-2.md', 'inner.md'].map((name) => readFileSync(join(board(atlas), name), 'utf8')),
  ).toEqual(['first', 'second', 'third']);
});

test('a file that is missing is refused, with no message and no copy', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  box.write('good.md', 'x');
  const attach = (...files) => box.run(['message', 'ada', 'see', '--file', ...files]);
  expect(await attach('good.md', 'missing.md')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no such file'),
  });
  expect((await attach('.')).exitCode).toBe(2);
  expect((await box.run(['message', ',', 'see', '--file', 'good.md'])).exitCode).toBe(2);
  expect(existsSync(board(box))).toBe(false);
});

test('a file that shrinks or grows leaves no message or partial copy', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  box.write('good.md', 'x');
  const attach = (...files) => box.run(['message', 'ada', 'see', '--file', ...files]);
  // The kernel states 4096 bytes for the first and 0 for the second.
  expect(await attach('/sys/devices/system/cpu/online')).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('ended after'),
  });
  expect(await attach('good.md', '/proc/version')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('more than its stated'),
  });
  expect([readdirSync(board(box)), await box.json('inbox')]).toEqual([['good.md'], []]);
});

test('a board that cannot be written fails its own crew only, and a link in its place is not followed', async () => {
  const { atlas, api } = await twoCrews();
  mkdirSync(join(api.base, 'elsewhere'));
  symlinkSync(join(api.base, 'elsewhere'), board(api));
  atlas.write('a.md', 'x');
  const { deliveries } = await atlas.json('message', 'all-crews', 'see', '--wait', '--file', 'a.md');
  expect(deliveries).toMatchObject([
    { to: 'ada', status: 'submitted' },
    { to: 'api:bob', status: 'failed' },
  ]);
  expect([readdirSync(join(api.base, 'elsewhere')), await api.json('inbox')]).toEqual([[], []]);
});

test('two agents that answer each other on and on are paused until the person lets them go', async () => {
  const box = new Sandbox();
  const agents = { ada: await box.agent('ada'), bob: await box.agent('bob') };
  for (let reply = 0; reply <= 20; reply++) {
    const [from, to] = reply % 2 ? ['bob', 'ada'] : ['ada', 'bob'];
    await box.run(['message', to, `reply ${reply}`], { env: agents[from].env });
  }
  expect((await box.json('status')).needs).toMatchObject([{ kind: 'loop', subject: 'ada ⇄ bob' }]);
  await box.send('bob', 'from the person', '--wait');
  expect((await box.json('inbox')).at(-2)).toMatchObject({ text: 'reply 20', status: 'queued', reason: 'paused' });
  const terminal = box.open();
  terminal.press('F12', 'i', 'y');
  await expect.poll(() => agents.bob.prompts().at(-1)).toContain('reply 20');
});

test('names are unique; delete forgets a crew and leaves its files', async () => {
  const { atlas, api } = await twoCrews();
  expect((await atlas.run(['rename', 'API'])).stderr).toContain('already');
  await atlas.crew('init', 'Globe');
  await atlas.open().shows('crew · Globe');
  for (const [args, exitCode] of [
    [['api'], 2],
    [['localhost:api', '--yes'], 1],
    [['localhost:api', '--force'], 2],
  ]) {
    expect((await atlas.run(['delete', ...args])).exitCode).toBe(exitCode);
  }
  await atlas.crew('delete', 'localhost:api', '--force', '--yes');
  expect((await atlas.run(['message', 'api:bob', 'hi'])).stderr).toContain('No crew on this machine');
  expect(await api.json('resume')).toMatchObject({ resumed: ['bob'] });
});
