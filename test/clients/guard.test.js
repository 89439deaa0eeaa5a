import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installCopy } from '../support/install.js';
import { CREW } from '../support/sandbox.js';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { gemini } from './setups/gemini.js';
import { CLIENTS } from './setups/index.js';
import { opencode } from './setups/opencode.js';
import { pi } from './setups/pi.js';
import { prepare } from './support/client-sandbox.js';

const HOOKS_OFF = '{"disableAllHooks":true}';

describe.each(CLIENTS)('$title', (client) => {
  const { tools, texts } = client;
  const hasOwnDialog = [claude, pi].includes(client);

  test("under normal writes git's data and settings only once the person has agreed", async () => {
    const ada = await prepare(client);
    const { sandbox } = ada;
    symlinkSync('.git/hooks', join(sandbox.repo, 'scripts'));
    await ada.summon();
    const paths = ['scripts/post-commit', '.crew/settings.json', '.codex/hooks.json', '.claude/crew.config.json'];
    for (const path of paths) {
      const write = tools.write(join(sandbox.repo, path));
      if (hasOwnDialog) {
        await ada.asks(write, texts.permission);
        await ada.keys('Escape');
        await ada.is('idle');
      } else expect(await ada.calls(write)).toMatch(/They have been asked|\.git/);
      expect(ada.has(path), path).toBe(false);
    }

    const write = tools.write(join(sandbox.repo, paths.at(-1)));
    if (hasOwnDialog) await ada.callsWithApproval(write);
    else {
      const terminal = sandbox.open();
      await terminal.shows('ada');
      terminal.press('F12', 'i');
      await terminal.shows('asks to write');
      ada.model.willCall(write);
      terminal.press('y');
    }
    await expect.poll(() => ada.has(paths.at(-1))).toBe(true);
  });
});

// Not Gemini CLI, whose state crew cannot read through tmux.
test.each([claude, codex, opencode, pi])(
  '$title as a tester writes nothing while the server does not answer',
  async (client) => {
    const ada = await prepare(client);
    ada.sandbox.link('tmux');
    // In crew's own terminal, a client would stall on its output.
    await ada.summon('--role', 'tester', '--backend', 'tmux');
    const finish = await ada.works('Wait.');
    const { pid } = ada.sandbox.lock;
    process.kill(pid, 'SIGSTOP');
    try {
      finish(client.tools.write(`${ada.sandbox.repo}/made`));
      await expect.poll(() => ada.model.toolResult, { timeout: 60_000 }).toContain('crew could not check this call');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    expect(ada.has('made')).toBe(false);
  },
);

test.each([claude, codex, gemini])(
  '$title is guarded after crew is removed, and when its hook crashes',
  async (client) => {
    const ada = await prepare(client);
    const { sandbox, model } = ada;
    const dist = installCopy(sandbox);
    await ada.summon('--role', 'tester');
    await ada.is();
    rmSync(dist, { recursive: true });
    sandbox.script = CREW;
    const write = client.tools.write(`${sandbox.repo}/made`);
    expect(await ada.calls(write)).toContain('A tester writes nothing');
    expect((await sandbox.run(['summon', 'bob', '--client', client.name])).stderr).toContain('crew restart');

    const finish = await ada.works('Wait.');
    writeFileSync(join(sandbox.stateDir, 'members/ada/event-hook.cjs'), 'process.kill(process.pid, "SIGKILL")');
    finish(write);
    await expect.poll(() => model.toolResult).toContain("crew's hook failed");
    expect(ada.has('made')).toBe(false);
  },
);

test('pi refuses every call when it reloads after crew was removed', async () => {
  const ada = await prepare(pi);
  const { sandbox, model } = ada;
  const dist = installCopy(sandbox);
  await ada.summon('--role', 'tester');
  await ada.is();
  rmSync(dist, { recursive: true });
  sandbox.script = CREW;
  await ada.submits('/reload');
  await ada.shows('Reloaded');
  model.willCall(pi.tools.write(`${sandbox.repo}/made`));
  await ada.submits('Write it.');
  await expect.poll(() => model.toolResult).toMatch(/could not be loaded|A tester writes nothing/);
  expect(ada.has('made')).toBe(false);
});

test.each(['../home/.claude/settings.json', '.claude/settings.json', '.claude/settings.local.json'])(
  'Claude Code is guarded although %s switches hooks off',
  async (file) => {
    const ada = await prepare(claude);
    ada.sandbox.write(file, `\ufeff${HOOKS_OFF}\r\n`);
    await ada.summon('--role', 'tester');
    expect(await ada.calls(claude.tools.write(`${ada.sandbox.repo}/made`))).toContain('A tester writes nothing');
  },
);

test('Gemini CLI is guarded although it hides variables from hooks', async () => {
  const ada = await prepare(gemini);
  ada.sandbox.write('.gemini/settings.json', '{"security":{"environmentVariableRedaction":{"enabled":true}}}');
  await ada.summon('--role', 'tester');
  expect(await ada.calls(gemini.tools.write(`${ada.sandbox.repo}/made`))).toContain('A tester writes nothing');
});

const ownHook = '{"disableAllHooks":true,"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}';
test.each([
  { client: claude, command: 'env A=1 claude --bare', reason: 'Take --bare out' },
  { client: claude, command: 'claude --safe-mode', reason: 'Take --safe-mode out' },
  {
    client: claude,
    file: ['.claude/settings.json', '{"env":{"CLAUDE_CODE_SIMPLE":"1"}}'],
    reason: 'CLAUDE_CODE_SIMPLE',
  },
  { client: claude, file: ['../home/.claude/settings.json', ownHook], reason: 'would run your other hooks too' },
  { client: codex, command: 'codex --disable hooks', reason: 'Take --disable hooks out' },
  { client: opencode, command: 'opencode --pure', reason: '--pure would keep' },
  {
    client: gemini,
    file: ['.gemini/settings.json', '{"hooksConfig":{"enabled":false}}'],
    reason: 'hooksConfig.enabled',
  },
  {
    client: gemini,
    file: ['.gemini/settings.json', '{"hooksConfig":{"disabled":["crew"]}}'],
    reason: 'Take "crew" out',
  },
])('$client.name is not summoned, and crew says $reason', async ({ client, command, file, reason }) => {
  const { sandbox } = await prepare(client);
  sandbox.settings({ clients: { [client.name]: { command } } });
  if (file) sandbox.write(...file);
  expect((await sandbox.run(['summon', 'ada', '--client', client.name])).stderr).toContain(reason);
  expect(await sandbox.json('list')).toEqual([]);
  // Only Codex itself knows its settings, and doctor runs no client.
  if (client !== codex) expect((await sandbox.run(['doctor'])).stdout).toContain(reason);
});

test.each([
  { client: claude, flag: '--safe-mode' },
  { client: opencode, flag: '--pure' },
])('$client.title gets no mail and needs the person when a script adds $flag', async ({ client, flag }) => {
  const ada = await prepare(client);
  const command = ada.sandbox.write('../bin/own', `#!/bin/sh\nexec ${client.name} ${flag} "$@"\n`, { mode: 0o755 });
  ada.sandbox.settings({ clients: { [client.name]: { command } } });
  await ada.summon('--role', 'tester', 'Write it.');
  await expect
    .poll(async () => (await ada.sandbox.member('ada')).state, { timeout: 60_000, interval: 500 })
    .toBe('blocked');
  expect(await ada.sandbox.crew('status')).toContain("crew's hooks do not run");
  expect(ada.model.requests).toEqual([]);
});
