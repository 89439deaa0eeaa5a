import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { prepare } from './support/client-sandbox.js';

const PERSONA = 'You count herons, and trust no ledger.';

describe.each(CLIENTS)('$title', (client) => {
  test('is briefed, has its tokens counted, comes back after a stop and a crash, and can be reset', async () => {
    const ada = await prepare(client);
    const { sandbox, model } = ada;
    const cwd = sandbox.subfolder();
    sandbox.write('../home/.config/crew/personas/auditor.md', `---\ndescription: Counts\n---\n${PERSONA}\n`);
    const tuning = ['--model', client.model, ...(client.effortOf ? ['--effort', 'high'] : [])];
    await ada.summon('--persona', 'auditor', '--slot', '4', '--cwd', cwd, ...tuning);

    const expectBriefed = () => {
      expect(model.timesSeen('You are ada, a member of the crew')).toBe(1);
      expect(model.timesSeen(PERSONA)).toBe(1);
      expect(client.model).toContain(model.requests.at(-1).model);
      if (client.effortOf) expect(client.effortOf(model.body)).toBe('high');
    };
    const expectCounted = () =>
      expect.poll(() => sandbox.json('cost')).toMatchObject([{ member: 'ada', client: client.name, ...model.used }]);

    const said = [await ada.tell('Remember the walrus.')];
    await ada.got(...said);
    expectBriefed();
    await ada.calls(client.tools.crew('list', {}));
    await expectCounted();

    for (const end of [() => sandbox.crew('stop'), () => sandbox.killCrew()]) {
      await end();
      expect(await sandbox.json('resume')).toEqual({ resumed: ['ada'], failed: [] });
      said.push(await ada.tell('Where were we?'));
      await ada.got(...said);
      expectBriefed();
      expect(await ada.is()).toMatchObject({ cwd, slot: 4, persona: 'auditor' });
      expect(await ada.calls(client.tools.crew('list', {}))).toContain(cwd);
      await expectCounted();
    }

    const [, recall] = (await sandbox.json('reset', 'ada')).deliveries;
    await ada.got(recall);
    expect(model.seen).not.toContain('walrus');
    expectBriefed();
    await expectCounted();
    const [transcript] = /\/\S+\.jsonl/.exec(model.heard);
    expect(readFileSync(transcript, 'utf8')).toContain('Remember the walrus.');
  });
});
