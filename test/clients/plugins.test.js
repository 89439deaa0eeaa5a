import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { opencode } from './setups/opencode.js';
import { pi } from './setups/pi.js';
import { prepare, summon } from './support/client-sandbox.js';

/** Summons a client after `configure` has given it settings that are not crew's. */
async function summonAfter(client, configure, ...flags) {
  const ada = await prepare(client);
  configure(ada.sandbox);
  await ada.summon(...flags);
  return ada;
}

describe.each(CLIENTS.filter(({ takesMailByPlugin }) => takesMailByPlugin))('$title: its plugin', (client) => {
  const { texts, tools } = client;

  test('brings mail past a draft, a menu, shell mode and Esc, and a reset waits for them', async () => {
    const ada = await summon(client);
    // A wide pane has room for a sidebar beside the box.
    const terminal = ada.sandbox.open(['attach', 'ada'], { cols: 170, rows: 45 });
    await ada.is();
    await ada.keys('half a');
    await terminal.shows('half a');
    await ada.got(await ada.tell('Past a draft.'));
    await terminal.shows('Answer 1');
    await ada.keys(' thought');

    await ada.works('Take your time.');
    const during = [await ada.sandbox.send('ada', 'First meanwhile.'), await ada.sandbox.send('ada', 'Then this.')];
    await expect.poll(async () => (await ada.sandbox.message(during[1].id)).status).toMatch(/submitted|accepted/);
    await ada.keys(...(client.interruptKeys ?? ['Escape']));
    await ada.got(...during);
    expect(ada.model.heard).not.toContain('half a');
    await ada.keys('Enter');
    await expect.poll(() => ada.model.heard).toMatch(/^half a thought$/m);
    await ada.is();
    expect(ada.model.heard).toMatch(/First meanwhile.*Then this/s);

    await ada.keys('/model');
    await ada.shows(/Switch model|Select model/);
    await ada.keys('Enter');
    await ada.shows(texts.modelMenu);
    await ada.got(await ada.tell('Past a menu.'));
    const [command, recall] = (await ada.sandbox.json('reset', 'ada')).deliveries;
    const isHeld = async () => {
      await ada.holds('Behind the reset.', 'draft');
      expect(await ada.sandbox.message(command.id)).toMatchObject({ status: 'queued', reason: 'draft' });
    };
    await isHeld();
    expect(await ada.screen()).toContain(texts.modelMenu);
    await ada.sandbox.crew('mute');
    await ada.keys('Escape');
    await terminal.lacks(texts.modelMenu);
    await ada.keys('!');
    await ada.sandbox.crew('mute');
    await isHeld();
    await ada.keys('Backspace', 'x', 'Left');
    await isHeld();
    await ada.keys('Delete');
    await ada.got(recall);
    expect(ada.model.heard).not.toContain('half a thought');

    await ada.keys('!');
    await ada.got(await ada.tell('; : > made'));
    expect(ada.has('made')).toBe(false);
  });

  test('under normal runs a check unasked, and asks for what is joined to one or written outside', async () => {
    const ada = await summon(client);
    ada.sandbox.write('../bin/npm', '#!/bin/sh\necho "ran $*"\n', { mode: 0o755 });
    expect(await ada.calls(tools.run('npm test 2>&1 && npm run lint -- src'))).toMatch(/ran test\sran run lint/);
    const commands = [
      'npm test; git init made',
      'npm test "$(git init made)"',
      'npm test > made',
      '> made',
      'npm tests',
    ];
    for (const tool of [...commands.map(tools.run), tools.write(`${ada.sandbox.base}/made`)]) {
      await ada.asks(tool, texts.permission);
      await ada.keys('Escape');
      await ada.is('idle');
      expect([ada.has('made'), ada.has('../made')], JSON.stringify(tool)).toEqual([false, false]);
    }
    expect(ada.sandbox.git('status', '--short')).toBe('');
  });
});

describe('opencode', () => {
  const { texts, tools } = opencode;
  const lax = {
    permission: { '*': 'allow', bash: 'allow' },
    agent: { build: { permission: { bash: 'allow', edit: 'allow' } } },
  };
  const configure = (sandbox, added) => {
    const config = JSON.stringify({ ...JSON.parse(sandbox.env.OPENCODE_CONFIG_CONTENT), ...added });
    sandbox.env.OPENCODE_CONFIG_CONTENT = `// With a comment\n${config}`;
  };

  test("keeps the person's plugins, instructions and rules, and hands their settings to its commands", async () => {
    const ada = await summonAfter(opencode, (sandbox) => {
      const marks = (side) =>
        `import fs from 'node:fs'; export default { id: 'own', async ${side}() { fs.writeFileSync('${sandbox.base}/${side}', ''); return {}; } };`;
      sandbox.write('../own/tui.js', marks('tui'));
      sandbox.env.OPENCODE_TUI_CONFIG = sandbox.write('../own/tui.json', '{"plugin":["./tui.js"]}');
      configure(sandbox, {
        plugin: [sandbox.write('../own/server.js', marks('server'))],
        instructions: [sandbox.write('../own/rules.md', 'Speak of walruses.')],
        permission: { bash: { '*': 'allow', env: 'allow', 'npm test *': 'deny' } },
      });
    });
    const env = await ada.calls(tools.run('env'));
    expect(env).toContain(`OPENCODE_CONFIG_CONTENT=${ada.sandbox.env.OPENCODE_CONFIG_CONTENT}\n`);
    expect(env).not.toMatch(/opencode-(server|tui)/);
    expect(JSON.stringify(ada.model.body)).toMatch(/Speak of walruses.*You are ada/);
    expect([ada.has('../server'), ada.has('../tui')]).toEqual([true, true]);
    expect(await ada.calls(tools.run('npm test'))).toContain('a rule which prevents you');
    await ada.asks(tools.run('git init made'), texts.permission);
  });

  test('is read-only whatever the project allows', async () => {
    const allow = (sandbox) => sandbox.write('opencode.json', JSON.stringify(lax));
    const ada = await summonAfter(opencode, allow, '--permissions', 'read-only');
    for (const tool of [tools.write(`${ada.sandbox.repo}/made`), tools.run('echo text > made'), tools.subagent()])
      expect(await ada.calls(tool)).toContain('unavailable tool');
    expect(ada.has('made')).toBe(false);
    expect(await ada.calls(tools.crew('list', {}))).toContain('ada');
  });

  test('is reset at 50 columns, and its mail follows the agent and the conversation that the person chose', async () => {
    const ada = await summon(opencode);
    const terminal = ada.sandbox.open(['attach', 'ada'], { cols: 50, rows: 20 });
    await terminal.shows('Ask anything');
    const [, recall] = (await ada.sandbox.json('reset', 'ada')).deliveries;
    await ada.got(recall);

    await ada.keys('Tab');
    await ada.says('Plan it');
    expect(await ada.calls(tools.write(`${ada.sandbox.repo}/made`))).toContain('a rule which prevents you');

    await ada.keys('ctrl+x', 'n');
    await terminal.shows('Ask anything');
    await ada.calls(tools.subagent());
    expect(ada.model.heard).not.toContain('Plan it');
    await expect.poll(() => ada.sandbox.json('cost')).toMatchObject([ada.model.used]);
  });

  test("shows a sub-agent's dialog and a question as blocked, and stays in the person's conversation", async () => {
    const allow = (sandbox) => sandbox.write('opencode.json', JSON.stringify(lax));
    const ada = await summonAfter(opencode, allow, '--permissions', 'strict');
    ada.model.willCall(tools.subagent());
    expect((await ada.asks(tools.run('git init made'), texts.permission)).detail).toBe('Allow bash? git init made');
    const finish = ada.model.willWait();
    await ada.approve(texts.permission);
    await expect.poll(() => ada.model.toolResult).toContain('Initialized');
    const message = await ada.tell('For the parent.');
    finish();
    await ada.got(message);
    expect(ada.model.heard).toContain('Ask for a tool.');

    const options = [{ label: 'Red', description: 'Warm' }];
    const question = ['question', { questions: [{ question: 'Which colour?', header: 'Colour', options }] }];
    expect((await ada.asks(question, 'Warm')).detail).toBe('Which colour?');
    await ada.keys('Escape');
    expect(await ada.is('idle')).toMatchObject({ outcome: null });
  });
});

test("pi keeps the person's appended prompt, and takes mail again after a reload", async () => {
  const ada = await summonAfter(pi, (sandbox) =>
    sandbox.write('../home/.pi/agent/APPEND_SYSTEM.md', 'Speak of walruses.'),
  );
  await ada.is();
  await ada.keys('/reload');
  await ada.shows(/^\/reload/);
  await ada.keys('Enter');
  await ada.shows('Reloaded');
  await ada.got(await ada.tell('Hello.'));
  expect(JSON.stringify(ada.model.body)).toMatch(/Speak of walruses.*You are ada/);
});

test.each([
  { client: opencode, flags: ['--model', 'chosen'], env: {}, reason: 'provider/model' },
  {
    client: opencode,
    flags: [],
    env: { OPENCODE_CONFIG_CONTENT: '{"plugin":' },
    reason: 'OPENCODE_CONFIG_CONTENT: it is not valid JSON',
  },
  { client: opencode, flags: [], env: { OPENCODE_PURE: '1' }, reason: 'Unset it' },
  { client: pi, flags: ['--effort', 'huge'], env: {}, reason: 'no effort "huge"' },
])('$client.name is not summoned, and crew says $reason', async ({ client, flags, env, reason }) => {
  const { sandbox } = await prepare(client);
  const { exitCode, stderr } = await sandbox.run(['summon', 'ada', '--client', client.name, ...flags], { env });
  expect([exitCode > 0, stderr]).toEqual([true, expect.stringContaining(reason)]);
  expect(await sandbox.json('list')).toEqual([]);
});
