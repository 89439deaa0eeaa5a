import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPORT_IDLE, Sandbox } from '../support/sandbox.js';

/** A stand-in for Claude Code that prints its token. */
function installClient(box) {
  writeFileSync(join(box.bin, 'claude'), '#!/bin/sh\necho "token $CREW_TOKEN"; exec cat\n', { mode: 0o755 });
}

test('a message is signed by its true sender: member, outside agent, or the person in their own shell', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  await box.shell();
  await box.run(['message', 'ada', 'one', '--from', 'person'], { env: ada.env });
  await box.run(['message', 'ada', 'two'], { env: { CLAUDECODE: '1' } });
  await box.run(['message', 'ada', 'three'], { env: { CREW_AGENT: 'ada', CREW_TOKEN: 'stale' } });
  await box.crew('keys', 'sh', 'crew message ada four', 'Enter');
  await expect
    .poll(async () => (await box.json('inbox')).map(({ from }) => from))
    .toEqual(['ada', 'outside-agent', 'outside-agent', 'person']);
});

test('what only the person may do becomes a request, which runs when they approve it', async () => {
  const box = new Sandbox();
  await box.shell();
  const ada = await box.agent('ada');
  for (const args of [['keys', 'sh', 'echo $((6 * 7))', 'Enter'], ['stop'], ['release', 'sh']]) {
    expect(await box.run(args, { env: ada.env })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Needs you'),
    });
  }
  expect(await box.crew('screen', 'sh')).toBe('sh>\n');
  const terminal = box.open();
  terminal.press('F12', 'i');
  await terminal.shows('ada asks to stop the whole crew');
  terminal.press('y');
  await box.crew('wait', 'sh', '--text', '^42$');
  await terminal.lacks('asks to run keys');
  terminal.press('n');
  await expect.poll(ada.prompts).toEqual([expect.stringContaining('carried out'), expect.stringContaining('refused')]);
});

test("a member's colleagues are of its own vendor, unless the person has chosen another", async () => {
  const box = new Sandbox();
  installClient(box);
  box.write('../bin/codex', `#!/bin/sh\n${REPORT_IDLE}; exec claude\n`, { mode: 0o755 });
  await box.crew('summon', 'ada', '--client', 'codex');
  await box.crew('wait', 'ada', '--text', 'token');
  const env = { CREW_TOKEN: (await box.crew('screen', 'ada')).trim().split(' ')[1] };
  for (const args of [
    ['summon', 'other'],
    ['do', 'security audit'],
  ])
    expect((await box.run([...args, '--client', 'claude'], { env })).stderr).toMatch(/start Claude Code.*Needs you/);
  await box.run(['summon', 'same'], { env });
  expect((await box.json('list')).map(({ client }) => client)).toEqual(['codex', 'codex']);
});

test('a member cannot summon more permission than it has, or a bare program around its sandbox', async () => {
  const box = new Sandbox();
  installClient(box);
  await box.crew('summon', 'reader', '--permissions', 'read-only');
  await box.crew('wait', 'reader', '--text', 'token');
  const env = { CREW_TOKEN: (await box.crew('screen', 'reader')).trim().split(' ')[1] };
  for (const args of [
    ['--permissions', 'normal'],
    ['--client', 'shell'],
    ['--', 'cat'],
  ]) {
    expect((await box.run(['summon', 'more', ...args], { env })).exitCode).toBe(1);
  }
  expect((await box.run(['summon', 'bold', '--permissions', 'trust'], { env: { CLAUDECODE: '1' } })).exitCode).toBe(1);
  await box.run(['summon', 'same'], { env });
  expect((await box.json('list')).map(({ name, permissions }) => `${name} ${permissions}`)).toEqual([
    'reader read-only',
    'same read-only',
  ]);
  expect((await box.run(['release', 'same'], { env })).exitCode).toBe(0);
});

test('start and --lead-client summon one lead; an unknown client stops the launch', async () => {
  const box = new Sandbox();
  installClient(box);
  const refused = box.open(['--lead-client', 'nope']);
  expect((await refused.exited).exitCode).toBe(2);
  expect(refused.text).toContain('Clients: claude, codex');
  await box.open(['dashboard', '--lead-client', 'claude']).shows('lead · claude');
  await box.crew('start');
  expect(await box.json('list')).toMatchObject([{ name: 'lead', role: 'coordinator' }]);
});
