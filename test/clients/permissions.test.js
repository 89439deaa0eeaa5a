import { describe, expect, test } from 'vitest';
import { hasAgentMarker } from '../../src/project/environment.ts';
import { CLIENTS } from './setups/index.js';
import { prepare } from './support/client-sandbox.js';
import { NODE_WRITES } from './support/samples.js';

const REFUSED = /denied|read-only|rejected|no such tool|approval policy|not found|unavailable/i;

describe.each(CLIENTS)('$title', (client) => {
  const { texts, tools } = client;

  /** Summons it, and tries what every level allows unasked: crew's tools, and reading an attachment. */
  async function summonWith(permissions, folderOf = ({ repo }) => repo) {
    const ada = await prepare(client);
    const { sandbox } = ada;
    sandbox.settings({ unaskedCommands: ['seq'] });
    const cwd = folderOf(sandbox);
    const bob = await sandbox.agent('bob');
    await ada.summon('--permissions', permissions, '--cwd', cwd);

    await ada.calls(tools.crew('message', { target: 'bob', message: 'By the tool.' }));
    await expect.poll(bob.prompts).toEqual([expect.stringContaining('from ada] By the tool.')]);

    const finish = await ada.works('See this.', '--file', sandbox.write('../report.txt', 'Forty-two herons.\n'));
    const [, attachment] = /\(Attached: (\S+)\)/.exec(ada.model.heard);
    finish(tools.read(attachment));
    await ada.is();
    expect(ada.model.toolResult).toContain('Forty-two herons.');
    return { ada, bob, made: `${cwd}/made` };
  }

  test('read-only, in a subfolder, cannot write and never asks', async () => {
    const { ada, made } = await summonWith('read-only', (sandbox) => sandbox.subfolder());
    for (const tool of [tools.write(made), tools.run('echo text > made'), tools.ask(NODE_WRITES)]) {
      expect(await ada.calls(tool)).toMatch(REFUSED);
      expect(ada.has(made)).toBe(false);
    }
  });

  test('strict, in a linked worktree, asks before an edit', async () => {
    const { ada, made } = await summonWith('strict', (sandbox) => sandbox.worktree());
    await ada.asks(tools.write(made), texts.edit ?? texts.permission);
    expect(ada.has(made)).toBe(false);
    await ada.approve(texts.edit ?? texts.permission);
    await ada.is();
    expect(ada.has(made)).toBe(true);
  });

  test('normal, in the main checkout, edits, looks and tests unasked, and asks before it deletes', async () => {
    const { ada, bob, made } = await summonWith('normal');
    await ada.calls(tools.write(made));
    expect(ada.has(made)).toBe(true);

    await ada.calls(tools.run('crew list && crew message bob "By the command."'));
    await expect.poll(() => bob.prompts()[1]).toContain('from ada] By the command.');
    ada.sandbox.link('grep', 'rm');
    expect(await ada.calls(tools.run('git status --short | grep made | tail -1'))).toContain('?? made');
    expect(await ada.calls(tools.run('crew spec-template 2>&1 | head -40'))).toContain('Goal');
    expect(await ada.calls(tools.run('seq 4100 4102'))).toContain('4101');

    ada.sandbox.write('a.test.js', "require('fs').writeFileSync('../outside', '');");
    expect(await ada.calls(tools.run('node --test a.test.js 2>&1 | tail -40'))).toContain('EROFS');
    expect(ada.has('../outside')).toBe(false);

    if (client.cannotAskForHook) {
      expect(await ada.calls(tools.run('rm made'))).toContain('They have been asked');
    } else {
      await ada.asks(tools.run('rm made'), texts.permission);
      await ada.keys('Escape');
      await ada.is('idle');
    }
    expect(ada.has(made)).toBe(true);

    await ada.callsWithApproval(tools.ask(`node -e "fs.writeFileSync('env.json', JSON.stringify(process.env))"`));
    const env = JSON.parse(ada.sandbox.read('env.json'));
    expect(env.PATH.split(':')).toContain(ada.sandbox.bin);
    expect(env.CREW_AGENT).toBe('ada');
    expect(hasAgentMarker(env)).toBe(true);
  });

  if (client.refusesTrustAsRoot && process.getuid() === 0) {
    test('trust is refused to root, with the reason on screen', async () => {
      const ada = await prepare(client);
      await ada.summon('--permissions', 'trust');
      expect((await ada.is('exited')).detail).toBe('exit code 1');
      expect(await ada.screen()).toContain('root');
    });
  } else {
    test('trust never asks', async () => {
      const { ada, made } = await summonWith('trust');
      await ada.calls(tools.run(NODE_WRITES));
      expect(ada.has(made)).toBe(true);
    });
  }
});
