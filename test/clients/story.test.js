import { expect, test } from 'vitest';
import { claude } from './setups/claude.js';
import { codex } from './setups/codex.js';
import { ClientSandbox } from './support/client-sandbox.js';

const SHIFT_ENTER = '\x1b[13;2u';
/** Codex takes any Enter that follows a burst of keys for a line break, and no person types that fast. */
const paste = (text) => `\x1b[200~${text}\x1b[201~`;

test('a person summons two agents, works in both, closes the window and comes back to them', async () => {
  const sandbox = new ClientSandbox();
  const first = await sandbox.install(claude);
  const second = await sandbox.install(codex);
  const converse = async (terminal, agent, word) => {
    const answer = `Answer ${agent.model.requests.length + 1}`;
    await terminal.lacks(answer);
    terminal.press(paste(`${word} above`), SHIFT_ENTER, paste(`${word} below`));
    await terminal.shows(`${word} below`);
    terminal.press('Enter');
    await terminal.shows(answer);
    expect(agent.model.heard).toContain(`${word} above\n${word} below`);
    await agent.is();
  };

  const terminal = sandbox.open();
  await terminal.shows('F1');
  terminal.press('F1');
  await terminal.shows('Summon into slot 1');
  terminal.press('Enter');
  await terminal.shows('Claude Code v');
  await first.is();
  await converse(terminal, first, 'apples');

  terminal.press('F2');
  await terminal.shows('Summon into slot 2');
  terminal.press('Right', 'Enter');
  await terminal.shows('OpenAI Codex');
  await second.is();
  await converse(terminal, second, 'pears');

  await first.got(await first.tell('Greetings from another shell.'));
  await second.got(await second.tell('And to you.'));
  await terminal.shows('And to you.');

  await sandbox.crew('mission', 'set', '{"title":"Orchard","tasks":[{"text":"Pick the fruit","active":true}]}');
  await terminal.shows('Orchard');
  terminal.press('F12', 'c');
  await terminal.shows('Pick the fruit');
  terminal.press('F12', 'c');
  await terminal.lacks('Pick the fruit');

  const running = async () => (await sandbox.json('list')).map(({ name, pid, state }) => ({ name, pid, state }));
  const before = await running();
  expect(before.map(({ state }) => state)).toEqual(['idle', 'idle']);
  terminal.pty.kill('SIGKILL');
  await terminal.exited;

  const again = sandbox.open();
  await again.shows('codex');
  expect(await running()).toEqual(before);
  again.press('F1');
  await again.shows('apples below');
  await converse(again, first, 'plums');
  again.press('F2');
  await again.shows('pears below');
  await converse(again, second, 'figs');
});
