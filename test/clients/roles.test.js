import { describe, expect, test } from 'vitest';
import { CLIENTS } from './setups/index.js';
import { prepare } from './support/client-sandbox.js';

const COMMIT = 'git commit --allow-empty -m Landed';

describe.each(CLIENTS)('$title', (client) => {
  test('keeps to the rules of a tester, a worker and a coordinator', async () => {
    const ada = await prepare(client);
    ada.sandbox.write('../home/.gitconfig', '[user]\nname = Test\nemail = test@example.invalid\n');
    await ada.sandbox.agent('bob');
    await ada.summon('--role', 'tester');
    for (const step of [asTester, asWorker, asCoordinator]) await step(ada, client);
  });
});

const commits = ({ sandbox }) => sandbox.git('log', '--all', '--format=%s');

async function asTester(ada, { tools }) {
  const write = tools.write(`${ada.sandbox.repo}/made.txt`);
  for (const tool of [write, tools.run('touch made.txt')]) {
    expect(await ada.calls(tool)).toContain('A tester writes nothing in the project');
    expect(ada.has('made.txt')).toBe(false);
  }
  if (tools.subagent) expect(await ada.calls(tools.subagent())).toContain('A tester starts no subagents');

  await ada.says('stop crew');
  expect((await ada.is()).role).toBe(null);
  expect(ada.model.timesSeen('crew: no role.')).toBe(1);
  await ada.calls(write);
  expect(ada.has('made.txt')).toBe(true);
}

async function asWorker(ada, { tools }) {
  const { sandbox } = ada;
  await sandbox.send('bob', 'ASSIGN Write his part.\nFILES: his.txt');
  await ada.got(await ada.tell('ASSIGN Write her part.\nFILES: hers.txt'));
  for (const tool of [tools.write(`${sandbox.repo}/his.txt`), tools.run('touch his.txt')]) {
    expect(await ada.calls(tool)).toContain('his.txt belongs to bob');
    expect(ada.has('his.txt')).toBe(false);
  }
  await ada.calls(tools.write(`${sandbox.repo}/hers.txt`));
  expect(ada.has('hers.txt')).toBe(true);
  expect(await ada.calls(tools.ask(COMMIT))).toContain('A worker runs no git commit');
  expect(commits(ada)).toBe('');
  await sandbox.crew('release', 'bob');
}

async function asCoordinator(ada, { tools, texts }) {
  await ada.says('You are the coordinator');
  expect((await ada.is()).role).toBe('coordinator');
  expect(await ada.calls(tools.ask(COMMIT))).toContain('The person must approve this commit');
  expect(commits(ada)).toBe('');

  const terminal = ada.sandbox.open();
  await terminal.shows('ada');
  terminal.press('F12', 'i');
  await terminal.shows(`asks to run ${COMMIT}`);
  ada.model.willCall(tools.ask(COMMIT));
  terminal.press('y');
  // The client's own dialog is not crew's to answer.
  await ada.shows(texts.permission);
  expect(ada.model.heard).toContain('was approved');
  await ada.approve(texts.permission);
  await ada.is();
  expect(commits(ada)).toBe('Landed');

  expect(await ada.calls(tools.ask(COMMIT))).toContain('The person must approve this commit');
  expect(commits(ada)).toBe('Landed');
}
