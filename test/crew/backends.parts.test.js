import { expect, test } from 'vitest';
import { FAKE_AGENT, isRunning, Sandbox } from '../support/sandbox.js';
import { expectQueriesStayInPane } from '../support/terminal-queries.js';

test('under tmux a member takes keys and guarded messages like any other', async () => {
  const box = new Sandbox().link('tmux');
  const log = box.write('../log', '');
  expect(await box.json('summon', 'ada', '--backend', 'tmux', '--', 'node', FAKE_AGENT, '--log', log)).toMatchObject({
    backend: 'tmux',
  });
  await box.crew('wait', 'ada', '--text', 'ready', '--state', 'idle');
  await box.crew('keys', 'ada', 'draft', 'ctrl+b');
  const sent = await box.send('ada', 'two\nlines; $(x)');
  expect(sent.reason).toBe('draft');
  await box.crew('keys', 'ada', 'Enter');
  await box.crew('wait', 'ada');
  const prompts = box
    .read('../log')
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).prompt ?? []);
  expect(prompts).toEqual(['draft\x02', `[crew ${sent.id} from person] two\nlines; $(x) `]);
});

test('under tmux a member outlives a crash of the server, and release still ends it', async () => {
  const box = new Sandbox().link('tmux');
  await box.crew(
    'summon',
    'a',
    '--backend',
    'tmux',
    '--',
    'sh',
    '-c',
    'echo "pid $$ [$TMUX] $0"; exec cat',
    "it's #1;",
  );
  await box.crew('wait', 'a', '--text', "\\[\\] it's #1;");
  const screen = await box.crew('screen', 'a');
  await box.killCrew();
  await box.crew('resume');
  await box.crew('wait', 'a', '--text', 'pid');
  expect(await box.crew('screen', 'a')).toBe(screen);
  await box.crew('release', 'a');
  expect(isRunning(/\d+/.exec(screen)[0])).toBe(false);
});

test('under tmux the exit code and the last screen are kept; mux falls back with a warning', async () => {
  const box = new Sandbox().link('tmux');
  await box.crew('summon', 'a', '--backend', 'tmux', '--', 'sh', '-c', 'echo last words; exit 3');
  expect(await box.json('wait', 'a', '--state', 'exited')).toMatchObject({ detail: 'exit code 3' });
  expect(await box.crew('screen', 'a')).toBe('last words\n');
  expect((await box.run(['summon', 'b', '--backend', 'mux', '--', 'cat'])).stderr).toContain('b is embedded');
});

test('under tmux a program still takes mail after a crash of the server, once its box is known', async () => {
  const box = new Sandbox().link('tmux');
  const log = box.write('../log', '');
  await box.crew('summon', 'ada', '--backend', 'tmux', '--', 'node', FAKE_AGENT, '--log', log);
  await box.crew('wait', 'ada', '--text', 'ready', '--state', 'idle');
  await box.killCrew();
  await box.crew('resume');
  await box.crew('wait', 'ada', '--text', 'ready', '--state', 'idle');
  expect((await box.send('ada', 'still there?')).reason).toBe('draft');
  await box.crew('keys', 'ada', 'Enter');
  await expect.poll(() => box.read('../log')).toContain('still there?');
});

test('under tmux a pane cannot ask the outer terminal anything', () =>
  expectQueriesStayInPane(new Sandbox().link('tmux'), 'tmux'));
