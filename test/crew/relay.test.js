// Members' tools as their clients reach them: through the relay script, answered by the server.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { childOf } from '../support/processes.js';
import { isRunning, Sandbox } from '../support/sandbox.js';
import { connect, relayOf } from '../support/tools.js';

/** A relay with no client library in between. The test starts it, so it outlives the member's server. */
function openRelay(box, shell = '/bin/sh') {
  const child = spawn(shell, [relayOf(box, 'ada')], { env: box.env, stdio: ['pipe', 'pipe', 'ignore'] });
  onTestFinished(() => child.kill());
  const lines = [];
  createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  const replies = () => lines.filter((line) => line.endsWith('}}')).map((line) => JSON.parse(line));
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const reply = async (id) => {
    const find = () => replies().find((each) => each.id === id);
    await expect.poll(find).toBeDefined();
    return find();
  };
  return {
    child,
    lines,
    replies,
    send,
    reply,
    call: (id, name, args) => send({ method: 'tools/call', params: { name, arguments: args }, id }),
    cancel: (requestId) => send({ method: 'notifications/cancelled', params: { requestId } }),
    text: async (id) => (await reply(id)).result.content[0].text,
  };
}

const sessions = (box) =>
  readdirSync(join(box.stateDir, 'tools')).flatMap((name) =>
    name === 'wake' ? [] : join(box.stateDir, 'tools', name),
  );
const files = (box) => sessions(box).flatMap((dir) => readdirSync(dir).filter((name) => /^\d/.test(name)));

async function withAda() {
  const box = new Sandbox();
  await box.agent('ada');
  return box;
}

/** Makes the `graph` tool last until its gate file exists. Returns the pid of the job that runs it. */
function slowGraph(box) {
  const script = 'echo $PPID > "$HOME/job"; until [ -e "$HOME/go" ] || ! kill -0 $PPID; do sleep 0.05; done';
  box.write('../bin/claude-memory-graph', `#!/bin/sh\n${script}\nkill -0 $PPID && touch "$HOME/end"\n`, {
    mode: 0o755,
  });
  return async () => {
    await expect.poll(() => box.read('../home/job')).toMatch(/\d\n/);
    return Number(box.read('../home/job'));
  };
}

test.for(['/bin/sh', 'bash'])('%s relays long and odd text both ways, and leaves nothing behind', async (shell) => {
  const box = await withAda();
  const relay = openRelay(box, shell);
  const odd = `${Array.from({ length: 200 }, (_, n) => String.fromCodePoint(0xa1 + n)).join('')} \\n %s $(x) * 😀`;
  const value = { title: 'T', tasks: Array(300).fill({ text: odd }) };
  relay.call(1, 'mission_set', { value: JSON.stringify(value) });
  await relay.reply(1);
  relay.call(2, 'mission');
  for (let id = 3; id < 50; id++) relay.call(id, 'list');
  expect(JSON.parse(await relay.text(2))).toMatchObject(value);
  await expect.poll(() => relay.lines.length).toBe(49);
  await expect.poll(() => files(box)).toEqual([]);
  relay.child.stdin.end();
  await expect.poll(() => isRunning(relay.child.pid)).toBe(false);
  expect(sessions(box)).toEqual([]);
});

test('a bad request gets its error, and spoils no other', async () => {
  const box = await withAda();
  const relay = openRelay(box);
  relay.child.stdin.write('\nnot JSON\n[]\n');
  relay.send({ id: 1, method: 'resources/list' });
  relay.call(2, 'approve');
  relay.call(3, 'list', 'all');
  relay.send({ id: 4, method: 'ping', params: { _meta: { 'io.modelcontextprotocol/protocolVersion': '1999' } } });
  relay.send({ id: 'last', method: 'ping' });
  await expect.poll(() => relay.lines.length).toBe(7);
  const codes = relay.replies().map(({ id, error }) => `${id} ${error?.code}`);
  expect(codes.sort().join()).toBe(
    '1 -32601,2 -32602,3 -32602,4 -32022,last undefined,undefined -32600,undefined -32700',
  );

  // Put in place by hand, since the shell would take seconds to read it.
  const params = { name: 'message', arguments: { id: 9, message: 'x'.repeat(9 << 20) } };
  writeFileSync(join(sessions(box)[0], '0.1.request'), `${JSON.stringify({ method: 'tools/call', params, id: 5 })}\n`);
  relay.call(6, 'list');
  expect((await relay.reply(5)).error.message).toBe('A request is limited to 8 MiB.');
});

test('a relay goes on when one of its children is killed, even in the middle of a reply', async () => {
  const box = await withAda();
  const notes = 'x'.repeat(2 << 20);
  box.write('.crew/mission.json', JSON.stringify({ title: 'T', notes }));
  const relay = openRelay(box);
  const { pid, stdout } = relay.child;
  relay.call(1, 'list');
  await relay.reply(1);
  await expect.poll(() => files(box)).toEqual([]);
  const reader = childOf(pid);
  process.kill(reader, 'SIGKILL');
  await expect.poll(() => isRunning(reader)).toBe(false);
  relay.call(2, 'list');
  expect(await relay.text(2)).toContain('ada');

  stdout.pause();
  relay.call(3, 'mission');
  await expect.poll(() => stdout.readableLength).toBeGreaterThan(0);
  process.kill(childOf(pid, 'cat'), 'SIGKILL');
  stdout.resume();
  expect((await relay.text(3)).includes(`"${notes}"`)).toBe(true);
});

test("a killed relay's folder goes when its member does", async () => {
  const box = await withAda();
  const relay = openRelay(box);
  relay.call(1, 'list');
  await relay.reply(1);
  relay.child.kill('SIGKILL');
  await box.crew('release', 'ada');
  expect(sessions(box)).toEqual([]);
});

test('a cancelled call ends, with its job, and is not answered', async () => {
  const box = await withAda();
  const started = slowGraph(box);
  const relay = openRelay(box);
  relay.call(1, 'wait', { name: 'ada', text: 'never' });
  relay.call(2, 'graph');
  const job = await started();
  relay.cancel(1);
  relay.cancel(2);
  await expect.poll(() => isRunning(job)).toBe(false);
  relay.call(3, 'list');
  await relay.reply(3);
  await expect.poll(() => files(box)).toEqual([]);
  expect(relay.replies().map(({ id }) => id)).toEqual([3]);
});

test('a new server answers what waited, repeats what is harmless, and owns up to the rest', async () => {
  const box = await withAda();
  const started = slowGraph(box);
  const relay = openRelay(box);
  relay.call(1, 'wait', { name: 'ada', text: 'again' });
  relay.call(2, 'graph');
  await started();
  await box.killCrew();
  box.write('../home/go', '');
  await expect.poll(() => existsSync(join(box.home, 'end'))).toBe(true);

  relay.call(3, 'message', { target: 'ada', message: 'given up' });
  relay.cancel(3);
  relay.call(4, 'message', { target: 'ada', message: 'again' });
  await expect.poll(() => files(box)).toHaveLength(5);
  // As if the server had died while it wrote one reply, and just after it had written another.
  const [dir] = sessions(box);
  writeFileSync(join(dir, '1.1.draft'), '{"jsonrpc":"2.0","id":1,"res');
  writeFileSync(join(dir, '0.1.draft'), '{"jsonrpc":"2.0","id":0,"result":{}}\n');
  await box.crew('resume');
  expect(await relay.text(1)).toBe('Done.');
  expect(await relay.text(2)).toContain('ended before it answered');
  await relay.reply(4);
  expect(relay.lines.map((line) => JSON.parse(line).id).sort()).toEqual([0, 1, 2, 4]);
  expect(await box.json('inbox')).toMatchObject([{ from: 'ada', text: 'again' }]);
});

test("a local tool runs as the member, in the member's folder", async () => {
  const box = new Sandbox();
  box.write('../bin/claude-memory-graph', '#!/bin/sh\necho "$PWD $SECRET" > "$HOME/seen"\n', { mode: 0o755 });
  box.write('sub/file', '');
  await box.agent('bob');
  await box.run(['summon', 'ada', '--', 'cat'], { env: { SECRET: 'hers' }, cwd: join(box.repo, 'sub') });
  const { call } = await connect(box, { member: 'ada' });
  await call('graph');
  expect(box.read('../home/seen')).toBe(`${box.repo}/sub hers\n`);
  expect(await call('graph', { what: 'raw', word: ['x'] })).toContain('A member cannot');
});

test('when a request cannot be stored, as on a full disk, crew mcp takes over with that request', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const { call } = await connect(box, { member: 'ada', env: ada.env });
  for (let number = 3; number < 9; number++) mkdirSync(join(sessions(box)[0], `1.${number}.request`));
  await call('message', { target: 'ada', message: 'still here' });
  expect(await call('inbox')).toMatch(/ada.*still here/s);
});

test('where a session cannot be made, crew mcp takes its place', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  renameSync(join(box.stateDir, 'tools'), join(box.base, 'moved'));
  expect(await (await connect(box, { member: 'ada', env: ada.env })).call('list')).toContain('ada');
});
