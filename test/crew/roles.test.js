import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

/** Fake agents that can send messages and report tool calls as themselves. */
async function crewOf(...names) {
  const box = new Sandbox();
  const members = {};
  for (const name of names) {
    const agent = await box.agent(name);
    const run = (args, options) => box.run(args, { env: agent.env, ...options });
    const hook = async (event) =>
      JSON.parse((await run(['hook', 'event'], { input: JSON.stringify(event) })).stdout || '{}').hookSpecificOutput;
    members[name] = {
      ...agent,
      run,
      hook,
      says: async (to, text) => expect(await run(['message', to, text])).toMatchObject({ exitCode: 0 }),
      cannotSay: async (to, text, cause, exitCode = 1) =>
        expect(await run(['message', to, text])).toMatchObject({ exitCode, stderr: expect.stringContaining(cause) }),
      tries: async (tool_name, tool_input) =>
        (await hook({ hook_event_name: 'PreToolUse', tool_name, tool_input }))?.permissionDecisionReason,
    };
  }
  const roles = async () => Object.fromEntries((await box.json('list')).map(({ name, role }) => [name, role]));
  return { box, roles, ...members };
}

test('work goes from ASSIGN to a verdict, with roles inferred on the way, and RELEASE ends them', async () => {
  const { box, roles, boss, ada, tess } = await crewOf('boss', 'ada', 'tess');
  await boss.says('ada', 'ASSIGN Build search\nFILES: src/search/, README.md');
  await expect.poll(ada.prompts).toEqual([expect.stringMatching(/ID: A1\nMAX-ITER: 5\n\ncrew: worker\./)]);
  await ada.says('boss', 'STATUS ACK');
  expect(await box.json('owners')).toMatchObject([
    { id: 'A1', worker: 'ada', state: 'working', files: ['src/search', 'README.md'] },
  ]);
  await ada.says('boss', 'RESULT DONE 12 tests pass');
  await boss.says('tess', 'VERIFY search finds things');
  expect(await roles()).toEqual({ boss: 'coordinator', ada: 'worker', tess: 'tester' });
  const terminal = box.open();
  terminal.press('F12', 'b');
  await terminal.shows(/A1 +ada Build search +verifying/);

  await tess.says('boss', 'VERDICT FAIL it finds nothing');
  expect(await box.json('owners')).toMatchObject([{ state: 'working', iterations: 1 }]);
  await ada.says('boss', 'RESULT DONE mended');
  await boss.says('tess', 'VERIFY again');
  await tess.says('boss', 'VERDICT PASS it works');
  expect(await box.json('owners')).toEqual([]);
  for (const name of ['ada', 'tess']) await box.crew('wait', name);
  await boss.says('all', 'RELEASE');
  await expect.poll(roles).toEqual({ boss: null, ada: null, tess: null });
});

test('direction, one coordinator and one owner are enforced, and a refusal sends nothing', async () => {
  const { box, boss, ada, bob } = await crewOf('boss', 'ada', 'bob');
  await boss.says('ada', 'ASSIGN one\nFILES: src');
  await boss.cannotSay('bob', 'ASSIGN two\nFILES: ./src/a.ts', 'belongs to ada under A1');
  await boss.cannotSay('ada', 'ASSIGN again\nFILES: src', 'belongs to ada');
  await boss.cannotSay('ada,bob', 'ASSIGN both\nFILES: x', 'one member at a time');
  await boss.cannotSay('bob', 'ASSIGN nothing', 'FILES', 2);
  await boss.cannotSay('bob', 'ASSIGN far\nFILES: ../elsewhere', 'outside the project', 2);
  await boss.cannotSay('ada', 'RESULT DONE x', 'you are a coordinator');
  await ada.cannotSay('bob', 'ASSIGN yours\nFILES: x', 'you are a worker');
  await ada.cannotSay('bob', 'STATUS ACK', 'coordinator alone');
  await ada.cannotSay('boss', 'HELLO\nNAME: bob', 'your own name');
  await bob.cannotSay('all', 'CENSUS', 'only one');
  expect((await bob.run(['role', 'coord'])).exitCode).toBe(1);
  expect((await box.run(['message', 'bob', 'ASSIGN x\nFILES: y'], { env: { CLAUDECODE: '1' } })).exitCode).toBe(1);
  expect(await box.json('inbox')).toHaveLength(1);

  await boss.says('ada', 'RELEASE\nID: a1');
  await boss.says('bob', 'ASSIGN two\nFILES: src/a.ts');
  await box.crew('release', 'bob');
  expect(await box.json('owners')).toEqual([]);
});

test('nobody verifies their own work; a second worker does when there is no tester', async () => {
  const { box, boss, ada, bob } = await crewOf('boss', 'ada', 'bob', 'tess');
  await boss.says('ada', 'ASSIGN one\nFILES: a');
  await bob.says('boss', 'HELLO\nNAME: Bob');
  await boss.cannotSay('ada', 'VERIFY it', 'no assignment has been reported DONE');
  await ada.says('boss', 'RESULT DONE ok');
  await boss.cannotSay('ada', 'VERIFY it', 'someone else must verify');
  await ada.cannotSay('boss', 'VERDICT PASS mine', 'You did this work');
  await bob.cannotSay('boss', 'VERDICT PASS unasked', 'Nobody has asked you');
  await box.crew('role', 'qa', '--member', 'tess');
  await boss.cannotSay('bob', 'VERIFY it', 'such as tess');
  await box.crew('release', 'tess');
  await boss.says('bob', 'VERIFY it');
  await bob.says('boss', 'VERDICT PASS fine');
  expect(await box.json('owners')).toEqual([]);
});

test('a loop is capped, whatever numbers the worker gives, and the cap survives a restart', async () => {
  const { box, boss, ada } = await crewOf('boss', 'ada');
  await boss.says('ada', 'ASSIGN one\nFILES: a\nMAX-ITER: 2');
  await ada.says('boss', 'STATUS ITER 1');
  await ada.says('boss', 'STATUS ITER 1');
  await box.crew('stop');
  await box.crew('resume');
  await ada.cannotSay('boss', 'STATUS ITER 1', 'capped at 2');
  await ada.says('boss', 'RESULT BLOCKED still red');
  await boss.says('ada', 'ASSIGN another way\nFILES: a');
  expect(await box.json('owners')).toMatchObject([{ id: 'A2' }]);
});

test("a role's tools are held to it, in every checkout and through links; with no role nothing is refused", async () => {
  const { box, boss, ada, bob, tess, free } = await crewOf('boss', 'ada', 'bob', 'tess', 'free');
  box.git('commit', '--allow-empty', '--quiet', '-m', 'first');
  box.git('worktree', 'add', '--quiet', '../tree');
  symlinkSync('src/new.ts', join(box.repo, 'link.ts'));
  await boss.says('ada', 'ASSIGN one\nFILES: src');
  await boss.says('bob', 'ASSIGN two\nFILES: docs');
  await tess.run(['role', 'test']);

  for (const file_path of ['src/a.ts', 'link.ts', join(box.base, 'tree/src/a.ts')])
    expect(await bob.tries('Write', { file_path })).toContain('belongs to ada');
  expect(await bob.tries('Bash', { command: 'echo x >> src/a.ts' })).toContain('belongs to ada');
  expect(await ada.tries('Edit', { file_path: 'Makefile' })).toBeUndefined();
  expect(await bob.tries('Edit', { file_path: 'Makefile' })).toContain('belongs to ada');
  expect(await ada.tries('Bash', { command: 'npm test && git commit -am x' })).toContain('shared checkout');
  expect(await ada.tries('Bash', { command: 'git -C ../tree commit -am x; git status' })).toBeUndefined();
  expect(await ada.tries('Task', {})).toContain('no subagents');
  expect(await boss.tries('Write', { file_path: 'other.ts' })).toContain('writes no code');
  expect(await boss.tries('Write', { file_path: '.crew/kb/note.md' })).toBeUndefined();
  expect(await tess.tries('Bash', { command: 'touch x' })).toContain('writes nothing');
  expect(await tess.tries('Bash', { command: 'npm test > /dev/null' })).toBeUndefined();
  expect((await tess.run(['mission', 'set', '{}'])).exitCode).toBe(1);
  expect((await tess.run(['role', 'none'])).stderr).toContain('Only the person');
  expect([await free.tries('Write', { file_path: 'src/a.ts' }), await free.tries('Task', {})]).toEqual([
    undefined,
    undefined,
  ]);
});

test("a coordinator's commit needs the person's approval: of that command, on those files, once", async () => {
  const { box, boss } = await crewOf('boss');
  await box.crew('role', 'lead', '--member', 'boss');
  box.write('a.txt', 'one');
  const commit = () => boss.tries('Bash', { command: 'git add -A && git commit -m search' });
  const terminal = box.open();
  const approve = async (times) => {
    terminal.press('F12', 'i');
    await terminal.shows('y approve');
    terminal.press('y');
    await expect.poll(() => boss.prompts().filter((prompt) => prompt.includes('was approved'))).toHaveLength(times);
  };
  expect(await commit()).toContain('must approve');
  await approve(1);
  box.write('a.txt', 'two');
  expect(await commit()).toContain('must approve');
  await approve(2);
  expect([await commit(), await commit()]).toEqual([undefined, expect.stringContaining('must approve')]);
});

test("the person's words give and end a role, and a peer's do not; crew role infers one", async () => {
  const { box, roles, ada, bob } = await crewOf('ada', 'bob');
  const prompt = (text) => ada.hook({ hook_event_name: 'UserPromptSubmit', prompt: text });
  expect((await prompt('Coordinate this, please')).additionalContext).toMatch(/^crew: coordinator\./);
  expect((await bob.run(['role'])).stdout).toMatch(/^crew: worker\n/);
  await bob.says('ada', 'stop crew');
  await prompt('[crew abc from bob] stop crew');
  expect(await roles()).toEqual({ ada: 'coordinator', bob: 'worker' });
  await prompt('stop crew');
  await box.crew('message', 'bob', 'Stop working.');
  expect(await roles()).toEqual({ ada: null, bob: null });
});

test('an approval covers only what is committed, and a coordinator discards nothing unasked', async () => {
  const { box, boss } = await crewOf('boss');
  await box.crew('role', 'lead', '--member', 'boss');
  box.write('a.txt', 'one');
  const tries = (command) => boss.tries('Bash', { command });
  for (const command of [
    'git reset --hard',
    'git clean -fd',
    'git branch -D old',
    'git add a.txt && git commit -m b.txt',
  ])
    expect(await tries(command)).toContain('must approve');
  expect(await tries('git apply --check x.patch; git add a.txt')).toBeUndefined();
  expect((await box.json('status')).needs).toHaveLength(1);
  const terminal = box.open();
  terminal.press('F12', 'i');
  await terminal.shows('y approve');
  terminal.press('y');
  await expect.poll(() => boss.prompts().join()).toContain('was approved');
  box.write('b.txt', "a worker's");
  expect(await tries('git add a.txt && git commit -m b.txt')).toBeUndefined();
});

test('a verb that never arrives has no effect, and RELEASE lifts limits only on arrival', async () => {
  const { box, roles, boss, ada } = await crewOf('boss', 'ada');
  await box.crew('keys', 'ada', 'draft');
  await boss.says('ada', 'ASSIGN one\nFILES: a');
  const [{ id }] = await box.json('inbox');
  await box.crew('cancel', id);
  expect(await box.json('owners')).toEqual([]);
  expect((await box.run(['resend', id])).stderr).toContain('never took effect');

  await boss.says('ada', 'RELEASE');
  expect(await ada.tries('Task', {})).toContain('no subagents');
  await boss.cannotSay('ada', 'ASSIGN two\nFILES: a', 'RELEASE is on its way');
  await box.crew('keys', 'ada', 'Enter');
  await expect.poll(roles).toEqual({ boss: null, ada: null });
});

test('there is no way out of a role through other members', async () => {
  const { box, roles, boss, ada } = await crewOf('boss', 'ada', 'free');
  await box.crew('role', 'lead', '--member', 'boss');
  await boss.says('free', 'RELEASE');
  await ada.run(['role', 'worker']);
  expect(await roles()).toEqual({ boss: 'coordinator', ada: 'worker', free: null });
  for (const args of [
    ['summon', 'helper', '--', 'cat'],
    ['watchdog', 'on'],
  ])
    expect((await ada.run(args)).stderr).toContain('Only the person');
});
