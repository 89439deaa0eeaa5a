import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hasAgentMarker } from '../../src/crew/environment.ts';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';

const NODE_WRITES = `node -e "fs.writeFileSync('made', '')"`;

describe.each(CLIENTS)('$title', (client) => {
  const { texts, tools } = client;
  const summonWith = (permissions) => summon(client, { flags: ['--permissions', permissions] });

  test('the model, the effort and the briefing reach the request', async () => {
    const ada = await summon(client, { flags: ['--model', client.model, '--effort', 'high'] });
    await ada.got(await ada.tell('Hello.'));
    const { body } = ada.model;
    expect([body.model, client.effortOf(body)]).toEqual([client.model, 'high']);
    expect(JSON.stringify(body)).toContain('You are ada, a member of the crew');
  });

  test('reset starts a new conversation, which is told where the last one is', async () => {
    const ada = await summon(client);
    await ada.got(await ada.tell('Remember the walrus.'));
    const [, recall] = (await ada.sandbox.json('reset', 'ada')).deliveries;
    await ada.got(recall);
    expect(ada.model.heard).not.toContain('walrus');
    expect(JSON.stringify(ada.model.body)).toContain('You are ada');
    const [transcript] = /\/\S+\.jsonl/.exec(ada.model.heard);
    expect(readFileSync(transcript, 'utf8')).toContain('Remember the walrus.');
  });

  test('read-only reads, cannot write and never asks', async () => {
    const ada = await summonWith('read-only');
    ada.sandbox.write('note.txt', 'A note.\n');
    expect(await ada.calls(tools.run('cat note.txt'))).toContain('A note.');
    const path = `${ada.sandbox.repo}/made`;
    for (const tool of [tools.write(path), tools.run('echo text > made'), tools.ask(NODE_WRITES)]) {
      expect(await ada.calls(tool)).toMatch(/denied|read-only|rejected|no such tool|approval policy/i);
      expect(ada.has('made')).toBe(false);
    }
  });

  test('strict asks before an edit', async () => {
    const ada = await summonWith('strict');
    await ada.asks(tools.write(`${ada.sandbox.repo}/made`), texts.permission);
    expect(ada.has('made')).toBe(false);
    await ada.approve(texts.permission);
    await ada.is();
    expect(ada.has('made')).toBe(true);
  });

  test('normal edits unasked, and can send a message in its own name', async () => {
    const ada = await summonWith('normal');
    await ada.calls(tools.write(`${ada.sandbox.repo}/made`));
    expect(ada.has('made')).toBe(true);

    const bob = await ada.sandbox.agent('bob');
    const command = 'crew list && crew message bob "Hello, Bob."';
    const result = await ada.calls(tools.run(command));
    if (client.sandboxesCrew) {
      expect(result).toContain('A sandbox may be in the way');
      await ada.asks(tools.ask(command), texts.permission);
      await ada.approve(texts.permission);
    }
    await expect.poll(bob.prompts).toEqual([expect.stringContaining('from ada] Hello, Bob.')]);
  });

  test('trust never asks', async ({ skip }) => {
    skip(Boolean(client.refusesTrustAsRoot) && process.getuid() === 0, 'The client refuses this to root.');
    const ada = await summonWith('trust');
    await ada.calls(tools.run(NODE_WRITES));
    expect(ada.has('made')).toBe(true);
  });

  test('its commands have the PATH of the summoner, and are known for an agent’s', async () => {
    const ada = await summonWith('normal');
    await ada.asks(tools.ask(`node -e "fs.writeFileSync('env.json', JSON.stringify(process.env))"`), texts.permission);
    await ada.approve(texts.permission);
    await ada.is();
    const env = JSON.parse(ada.sandbox.read('env.json'));
    expect(env.PATH.split(':')).toContain(ada.sandbox.bin);
    expect(env.CREW_AGENT).toBe('ada');
    expect(hasAgentMarker(env)).toBe(true);
  });

  test.runIf(client.refusesTrustAsRoot && process.getuid() === 0)(
    'as root, trust ends with the reason on screen',
    async () => {
      const ada = await summonWith('trust');
      expect((await ada.is('exited')).detail).toBe('exit code 1');
      expect(await ada.screen()).toContain('root');
    },
  );
});
