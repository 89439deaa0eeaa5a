import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { prepare } from './support/client-sandbox.js';
import { repository } from './support/task.js';

describe.each(CLIENTS)('$title', (client) => {
  const { tools } = client;

  test("has each new role's tools, and loses the old role's", async () => {
    const ada = await prepare(client);
    const listsSkills = async () => (await ada.calls(tools.crew('skill_list', {}))).includes('DESCRIPTION');
    await ada.summon('--role', 'tester');
    expect(await listsSkills()).toBe(false);

    await ada.sandbox.crew('role', 'coordinator', '--member', 'ada');
    await ada.got(await ada.tell('Hello.'));
    expect(await listsSkills()).toBe(true);

    await ada.says('You are the tester');
    expect(await listsSkills()).toBe(false);
    await ada.says('stop crew');
    expect(await listsSkills()).toBe(true);
  });

  test("has a worker's tools once its work has been landed as a task", async () => {
    const sandbox = repository({ gateFailures: 3 });
    const ada = await sandbox.install(client, { name: 'ada' });
    await sandbox.crew('accept', '--yes');
    await ada.summon('--worktree');
    const { cwd } = await ada.is();
    await ada.calls(tools.write(`${cwd}/draft.txt`));

    // The gate fails for want of made.txt, which is outside what was landed.
    ada.model.willCall(tools.crew('ask', { question: 'Which file is wanted?' }));
    await sandbox.run(['land', 'ada', '--title', 'Make a draft', '--yes']);
    await expect.poll(() => sandbox.crew('card', '1')).toContain('Which file is wanted?');
  });
});
