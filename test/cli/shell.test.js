import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { split } from 'shlex';
import { expect, onTestFinished, test } from 'vitest';
import { examplesOf } from '../../src/cli/examples.ts';
import { checkRequired, declarationOf, LISTED, parseCommand } from '../support/commands.js';
import { TaskSandbox } from '../support/tasks.js';
import { TestTerminal } from '../support/terminal.js';

test.each(LISTED)('crew %s has examples that it accepts', (op) => {
  for (const example of examplesOf(op, declarationOf(op))) {
    const command = parseCommand(split(/crew ((?:[^|<>)"]|"[^"]*")*)/.exec(example)[1]));
    expect(command.op).toBe(op);
    expect(() => checkRequired(command)).not.toThrow();
    expect(example).not.toMatch(/ [A-Z]{3,}\b/);
  }
});

test('help leads with examples, and keeps within the window', async () => {
  const sandbox = new TaskSandbox();
  const terminal = sandbox.open(['--help'], { cols: 80, rows: 30 });
  await terminal.shows(/^crew runs many.*\n\nExamples:[\s\S]*crew commands/);
  const narrow = sandbox.open(['summon', '--help'], { cols: 60, rows: 60 });
  await narrow.shows(/-- COMMAND… +Run this program instead/);
  expect(narrow.text).toMatch(/--cwd DIR +Where it works.*\n {19}\S/);
  expect(await sandbox.crew('persona', '--help')).toMatch(/^Examples:[\s\S]*persona import +Add a persona/);
  const all = await sandbox.crew('commands');
  for (const name of LISTED) expect(all).toContain(`\n  ${name} `);
  expect(await sandbox.refused(['tasks'])).toContain('Did you mean "board"?');
});

test('bash completes commands, options, members and tasks, and no server starts', async () => {
  const sandbox = new TaskSandbox();
  await sandbox.draft();
  sandbox.write('.claude/tasks/002-b.md', '---\nfiles: [b]\n---\n# $(touch hit)\n');
  await sandbox.shell('flint');
  await sandbox.crew('stop');
  const { lock } = sandbox;
  sandbox.write('../home/.bashrc', `PS1='> '\neval "$(crew completion bash)"\n`);
  const bash = new TestTerminal(sandbox.env.SHELL, [], { cwd: sandbox.repo, env: sandbox.env });
  await bash.shows('>');
  const cases = [
    ['summ', 'summon'],
    ['persona imp', 'persona import'],
    ['resume f', 'resume flint'],
    ['message --wait fl', 'message --wait flint'],
    ['run 001 --review-c', 'run 001 --review-client'],
    ['summon a --permissions=tr', 'summon a --permissions=trust'],
    ['summon a --client cod', 'summon a --client codex'],
    ['message flint hi --file READ', 'message flint hi --file README.md'],
  ];
  for (const [typed, whole] of cases) {
    bash.pty.write(`\x15crew ${typed}\t`);
    await bash.shows(new RegExp(`^> crew ${whole}$`, 'm'));
  }
  bash.pty.write('\x15crew card 00\t\t');
  await bash.shows(/^001 +002$/m);
  expect(existsSync(`${sandbox.repo}/hit`)).toBe(false);
  expect(sandbox.lock).toEqual(lock);
});

test('a wait shows progress on a terminal, and leaves none of it behind', async () => {
  const sandbox = new TaskSandbox({ verify: 'printf half; echo " a line"; until [ -e ../go ]; do sleep 0.05; done' });
  const { id, dir } = await sandbox.started();
  sandbox.commit({ 'src/a.txt': 'two\n' }, dir);
  await sandbox.shell();
  const wait = ['wait', 'sh', '--text', 'ended'];
  const [gating, waiting, piped] = [sandbox.open(['gate', id]), sandbox.open(wait, { cols: 18 }), sandbox.run(wait)];
  await gating.shows(/^half a line\n. Running the gate… \d+ s$/m);
  await waiting.shows(/^. Waiting for sh…/);
  sandbox.write('../go', '');
  await sandbox.crew('keys', 'sh', 'ended');
  await Promise.all([gating.lacks('Running'), waiting.lacks('Waiting'), gating.exited, waiting.exited]);
  expect((await piped).stderr).toBe('');
});

test('an error keeps its exit code on the way from the station link to the shell', async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const url = `nats://127.0.0.1:${server.address().port}`;
  const { exitCode, stderr } = await new TaskSandbox().run(['station', 'join', url, '--name', 'laptop']);
  expect(stderr).toContain('Cannot reach the NATS server');
  expect(exitCode).toBe(3);
});
