// The clients whose copies share a database, which the first to start sets up.
import { expect, test } from 'vitest';
import { codex } from './setups/codex.js';
import { opencode } from './setups/opencode.js';
import { Agent } from './support/agent.js';
import { prepare } from './support/client-sandbox.js';

test.for([codex, opencode])(
  'of two $title summoned at once in a new home, one waits until the other is up',
  async (client) => {
    const ada = await prepare(client);
    const { sandbox, model } = ada;
    const pair = [ada, new Agent(sandbox, 'bob', client, model)];
    await Promise.all(pair.map((agent) => agent.summon()));
    // The race is lost only now and then, so the order is checked too.
    expect((await sandbox.json('list')).map(({ state }) => state)).toContain('idle');
    for (const agent of pair) await agent.is('idle');
  },
);
