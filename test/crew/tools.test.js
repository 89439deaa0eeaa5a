import { expect, test } from 'vitest';
import { CREW, Sandbox } from '../support/sandbox.js';
import { connect } from '../support/tools.js';

const WAYS = [{ way: 'its relay', member: 'ada' }, { way: 'crew mcp' }];

test.for(WAYS)(
  "by $way, a member's tools list, write, wait, read screens, summon, release and keep the mission",
  async ({ member }) => {
    const box = new Sandbox();
    box.write('../bin/claude', '#!/bin/sh\necho "secret $SECRET"; exec cat\n', { mode: 0o755 });
    box.env.SECRET = 'from the launch';
    const [ada, bob] = [await box.agent('ada'), await box.agent('bob')];
    const { client, call } = await connect(box, { member, env: { ...ada.env, SECRET: '' } });
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toEqual(
      expect.arrayContaining(['list', 'message', 'inbox', 'screen', 'wait', 'summon', 'release', 'mission']),
    );

    expect(await call('list')).toMatch(/ada[\s\S]*bob/);
    expect(await call('message', { target: 'bob', message: 'hello', wait: true })).toContain('submitted');
    expect(bob.prompts()).toEqual([expect.stringContaining('from ada] hello')]);
    expect(await call('inbox')).toContain('hello');
    expect(await call('summon', { name: 'new' })).toContain('slot 3');
    await call('wait', { name: 'new', text: 'secret' });
    expect(await call('screen', { name: 'new' })).toBe('secret from the launch');
    expect(await call('release', { name: 'new' })).toBe('Released new.');
    expect(await call('skill_list')).toMatch(/^spec +Turn a request/m);
    expect(await call('skill_show', { name: 'spec' })).toContain('crew approve TASK');
    await call('mission_set', { value: '{"title":"T","tasks":[]}' });
    expect(JSON.parse(await call('mission')).title).toBe('T');
  },
);

test.for(WAYS)(
  'by $way, a tool cannot sign as another, run a program, write a file or act as the person',
  async ({ member }) => {
    const box = new Sandbox();
    const ada = await box.agent('ada');
    await box.agent('bob');
    const { call } = await connect(box, { member, env: { ...ada.env, CREW_AGENT: 'bob' } });
    expect(await call('message', { target: 'bob', message: 'x', from: 'person' })).toMatch(/^error/);
    expect(await call('summon', { name: 'x', command: ['cat'] })).toMatch(/^error/);
    expect(await call('screen', { name: 'bob', output: 'file' })).toMatch(/^error/);
    expect(await call('release', { name: 'bob' })).toContain('Only the person');
    await call('message', { target: 'bob', message: 'one' });
    await (await connect(box)).call('message', { target: 'bob', message: 'two' });
    expect((await box.json('inbox')).map(({ from }) => from)).toEqual(['ada', 'outside-agent']);
  },
);

test('the relay and crew mcp offer the same tools, with a handshake or without', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const { tools } = await (await connect(box, { env: ada.env })).client.listTools();
  const { client, call } = await connect(box, { member: 'ada', versionNegotiation: { mode: { pin: '2026-07-28' } } });
  expect((await client.listTools()).tools).toEqual(tools);
  expect(await call('list')).toContain('ada');
});

test('a member that drops its environment is still known by descent', async () => {
  const box = new Sandbox();
  await box.agent('bob');
  await box.crew(
    'summon',
    'sly',
    '--',
    'sh',
    '-c',
    'env -i "$0" "$1" message bob hi; exec cat',
    process.execPath,
    CREW,
  );
  await expect.poll(() => box.json('inbox')).toMatchObject([{ from: 'sly' }]);
});
