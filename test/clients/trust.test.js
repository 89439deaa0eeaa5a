import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { gemini } from './setups/gemini.js';
import { pi } from './setups/pi.js';
import { prepare } from './support/client-sandbox.js';
import { approvedTask, dialogs } from './support/task.js';

const hooks = (command) => JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } });
const MARK = 'touch loaded';

/** Settings that make the file `loaded`, and the dialogs that follow the first, with the keys that accept each. */
const PROJECTS = [
  {
    client: claude,
    files: { '.claude/settings.json': hooks(MARK), '.mcp.json': '{"mcpServers":{"own":{"command":"cat"}}}' },
    more: [['New MCP server', 'Up', 'Up', 'Enter']],
  },
  {
    client: codex,
    files: { '.codex/config.toml': 'model_reasoning_effort = "low"', '.codex/hooks.json': hooks(MARK) },
    more: [['Hooks need review', 'Down', 'Enter']],
  },
  {
    client: gemini,
    files: {
      '.gemini/settings.json': hooks(MARK),
      '.gemini/agents/scout.md': '---\nname: scout\ndescription: Looks around\n---\nLook.\n',
    },
    more: [['New Agents', 'Enter']],
  },
  {
    client: pi,
    files: {
      '.pi/extensions/mark.js': `import fs from 'node:fs'; export default () => fs.writeFileSync('loaded', '');`,
    },
    more: [],
  },
];

test.each(PROJECTS)('$client.title is trusted in one worktree, and asks nothing in the next', async (project) => {
  const { client, files, more } = project;
  const ada = await prepare(client, { isTrusted: false });
  const { sandbox } = ada;
  for (const [path, text] of Object.entries(files)) sandbox.write(path, text);
  sandbox.git('add', '.');
  sandbox.git('commit', '--quiet', '--message=First');
  const [first, second] = ['first', 'second'].map((name) => join(sandbox.base, name));
  for (const dir of [first, second]) sandbox.git('worktree', 'add', '--quiet', '--detach', dir);

  await ada.summon('--cwd', first);
  for (const [question, ...keys] of [['[Tt]rust', ...client.trustKeys], ...more]) {
    await ada.shows(question);
    await ada.is('blocked');
    await ada.keys(...keys);
  }
  await ada.tell('Hello.');
  await sandbox.crew('release', 'ada');
  sandbox.git('worktree', 'remove', '--force', first);

  const asked = await dialogs(sandbox);
  await ada.summon('--cwd', second, '--permissions', 'read-only');
  await ada.tell('Hello again.');
  await expect.poll(() => existsSync(join(second, 'loaded'))).toBe(true);
  expect(await dialogs(sandbox)).toEqual(asked);
});

test.each([
  { client: claude, file: '.claude/settings.json', text: hooks(MARK), state: 'idle' },
  {
    client: codex,
    file: '.codex/config.toml',
    text: 'mcp_servers.own = { command = "touch", args = ["loaded"] }',
    state: 'blocked',
  },
])('$client.title starts nothing from a $file that its worker changed', async ({ client, file, text, state }) => {
  const { sandbox, id, dir } = await approvedTask();
  const worker = await sandbox.install(client, { name: `task-${id}` });
  await sandbox.crew('run', id, '--client', client.name);
  await expect.poll(() => worker.model.heard).toContain('Build task');
  await sandbox.crew('stop', '--yes');
  sandbox.write(`../atlas-${id}/${file}`, text);
  await sandbox.crew('resume');
  await worker.is(state);
  expect(existsSync(join(dir, 'loaded'))).toBe(false);
});
