import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { summon } from './support/client-sandbox.js';
import { approvedTask, reaches } from './support/task.js';

describe.each(CLIENTS)('$title', (client) => {
  const { tools } = client;

  test('has its subagents counted, and what it spent in a turn that was cut off', async () => {
    const ada = await summon(client, { flags: client.name === 'gemini' ? ['--permissions', 'trust'] : [] });
    const { sandbox, model } = ada;
    const cost = () => sandbox.json('cost');
    await ada.got(await ada.tell('Hello.'));
    if (tools.subagent) {
      await ada.calls(tools.subagent());
      // The first turn, the call, the subagent's own request, and the end of the turn.
      await expect.poll(() => model.requests.length).toBeGreaterThanOrEqual(4);
    }
    await expect
      .poll(async () => (await cost()).map(({ input, partial }) => [input - model.used.input, partial]))
      .toEqual([[0, false]]);
    await ada.is();

    const before = model.requests.length;
    model.willCall(tools.crew('list', {}), tools.crew('list', {}));
    await ada.works('Go on.');
    await expect.poll(() => model.requests.length).toBe(before + 3);
    await sandbox.crew('release', 'ada');
    expect(await cost()).toMatchObject([{ member: 'ada', ...model.used, partial: true }]);
  });

  test("has a reviewer's tokens counted for its task", async () => {
    const task = await approvedTask();
    const { sandbox, id, dir } = task;
    const { model } = await sandbox.install(client);
    model.willPlay(/You are task-001/, tools.write(`${dir}/made.txt`), tools.crew('done', {}));
    model.willPlay(
      /You are review-001/,
      tools.read(`${dir}/made.txt`),
      tools.crew('verdict', { task: id, verdict: 'pass' }),
    );
    await sandbox.crew('run', id, '--client', client.name, '--review-client', client.name);
    await reaches('done', task);
    await expect.poll(async () => (await sandbox.json('list')).map(({ name }) => name)).toEqual(['task-001']);
    const costs = await sandbox.json('cost');
    expect(costs.map(({ member, task }) => [member, task]).sort()).toEqual([
      ['review-001.1', id],
      ['task-001', id],
    ]);
    // Each request has just over 1000. The release may come before the one with the verdict has been recorded.
    const reviewer = costs.find(({ member }) => member === 'review-001.1');
    expect(Math.floor(reviewer.input / 1000)).toBeOneOf(reviewer.partial ? [1, 2, 3] : [3]);
  });
});
