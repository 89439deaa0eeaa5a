import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gemini } from './setups/gemini.js';
import { Agent } from './support/agent.js';
import { prepare } from './support/client-sandbox.js';

const SETTINGS = '../home/.gemini/settings.json';
const OWN_RULES = `
[[rule]]
toolName = "run_shell_command"
decision = "allow"
priority = 500

[[rule]]
toolName = "write_file"
decision = "deny"
priority = 500
`;

test('two Gemini members share a folder and the person’s own set-up, and change neither', async () => {
  const ada = await prepare(gemini);
  const { sandbox, model } = ada;
  const bob = new Agent(sandbox, 'bob', gemini, model);
  sandbox.write('../home/.gemini/GEMINI.md', 'The person likes herons.\n');
  sandbox.write('../home/.gemini/policies/own.toml', OWN_RULES);
  const settings = sandbox.read(SETTINGS);
  await ada.summon('--permissions', 'read-only');
  await bob.summon();

  for (const member of [ada, bob]) {
    await member.calls(gemini.tools.run(`node -e "fs.writeFileSync('by-${member.name}', '')"`));
    expect(model.seen.match(/(?<=You are )\w+(?=, a member of the crew)/g)).toEqual([member.name]);
    expect(model.seen).toContain('The person likes herons.');
  }
  await bob.calls(gemini.tools.write(`${sandbox.repo}/made`));

  // The person's rules hold, except where they would let a read-only member write.
  expect(sandbox.git('status', '--short')).toBe('?? by-bob');
  expect(sandbox.read(SETTINGS)).toBe(settings);
  expect(readdirSync(`${sandbox.home}/.gemini`)).not.toContain('extensions');
});

test("with Gemini's own sandbox on, a member's commands run in that one", async () => {
  const ada = await prepare(gemini);
  const settings = JSON.parse(ada.sandbox.read(SETTINGS));
  ada.sandbox.write(
    SETTINGS,
    JSON.stringify({ ...settings, security: { ...settings.security, toolSandboxing: true } }),
  );
  // That sandbox hides /tmp, and so the test's own folder of programs.
  ada.sandbox.write('tools/bash', '#!/bin/sh\nexec /bin/bash "$@"\n', { mode: 0o755 });
  ada.sandbox.env.PATH = `${ada.sandbox.repo}/tools:${ada.sandbox.bin}`;
  ada.sandbox.write('../home/.gemini/tmp/atlas/logs.json', '[]');
  await ada.summon('--permissions', 'trust');
  expect(await ada.calls(gemini.tools.run('echo $((6 * 7))-$CREW_SANDBOX-'))).toContain('42--');
});
