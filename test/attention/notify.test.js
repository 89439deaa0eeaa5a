import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CREW, isRunning, Sandbox } from '../support/sandbox.js';
import { until } from '../support/staffed.js';
import { twoCrews } from '../support/two-crews.js';

/** Sets a command that logs its standard input, and returns the way to read each call's. */
function logCalls(box, more = 'true') {
  box.write('../home/calls', '');
  box.settings({ notify: `{ cat; echo .; } >> calls; ${more}` });
  return () => box.read('../home/calls').split('\n.\n').slice(0, -1);
}

const needsOf = async (box) => (await box.json('status')).needs;

test("a need runs the command with the text as data, in the person's environment, and not as the person", async () => {
  const box = new Sandbox();
  const calls = logCalls(box, `cd "$CREW_FOLDER"; node ${CREW} whoami --json > ~/who; env > ~/env`);
  box.env.DBUS_SESSION_BUS_ADDRESS = 'unix:path=/made/up';
  const question = `$(touch pwned) \`touch pwned\` '; touch pwned; "%s`;
  await box.program('ada', `console.log('\\x1b]7501;state=blocked:msg=${btoa(question)}\\x1b\\\\')`);
  await expect.poll(calls).toEqual([`ada ${question}`]);
  await expect.poll(() => existsSync(join(box.home, 'env')) && box.read('../home/env')).toContain('CREW_TITLE');
  expect(box.read('../home/env').split('\n')).toEqual(
    expect.arrayContaining([
      'CREW_TITLE=crew atlas',
      `CREW_TEXT=ada ${question}`,
      'DBUS_SESSION_BUS_ADDRESS=unix:path=/made/up',
    ]),
  );
  expect(JSON.parse(box.read('../home/who')).kind).toBe('outside');
  expect([box.home, box.repo].flatMap((dir) => readdirSync(dir))).not.toContain('pwned');
  const stored = readdirSync(box.stateDir).filter((name) => /\.jsonl?$/.test(name));
  expect(stored.map((name) => readFileSync(join(box.stateDir, name), 'utf8')).join('')).not.toContain('/made/up');
});

test("only the person's turns are told, and what comes during a call is gathered into the next", async () => {
  const box = new Sandbox();
  const calls = logCalls(box, until('go'));
  const [ada] = [await box.agent('ada'), await box.agent('bob'), await box.agent('eve')];
  await box.run(['message', 'bob', 'from a member', '--wait'], { env: ada.env });
  await box.crew('keys', 'ada', 'typed', 'Enter');
  await expect.poll(calls).toEqual(['ada is done']);
  await box.send('bob', 'hello', '--wait');
  await box.send('eve', 'please ASK');
  await box.crew('wait', 'eve', '--state', 'blocked');
  box.write('../go', '');
  await expect.poll(calls).toEqual(['ada is done', 'eve approve Bash: npm test\nbob is done']);
});

test.each(['atlas', 'api'])('nothing is sent of what a viewer on %s shows', async (name) => {
  const crews = await twoCrews();
  const { atlas } = crews;
  const calls = logCalls(atlas);
  await atlas.agent('eve');
  const terminal = crews[name].open();
  await terminal.shows('F12 Tab crews');
  await atlas.send('ada', 'please ASK');
  await terminal.shows('1 needs you');
  terminal.press('F12', 'q');
  await terminal.exited;
  await atlas.send('eve', 'please FAIL');
  await expect.poll(calls).toEqual(['eve its turn failed: API error']);
});

test('what waits when a server starts is not sent', async () => {
  const box = new Sandbox();
  const calls = logCalls(box);
  await box.agent('ada');
  await box.crew('stop');
  await box.agent('bob');
  await box.send('bob', 'hello');
  await expect.poll(calls).toEqual(['bob is done']);
  expect(await needsOf(box)).toMatchObject([{ kind: 'stopped' }]);
});

test('a command that fails or overruns shows in Needs you, until it is dismissed or changed', async () => {
  const box = new Sandbox();
  box.settings({ notify: 'echo no route >&2; exit 7' });
  await box.agent('ada');
  await box.send('ada', 'one');
  await expect
    .poll(() => needsOf(box))
    .toMatchObject([{ subject: 'notify', text: 'failed with exit code 7. no route' }]);
  box.settings({ notify: 'echo $$ > pid; exec sleep 600', notifyTimeoutSeconds: 1 });
  await expect.poll(() => needsOf(box)).toEqual([]);
  await box.send('ada', 'two');
  await expect.poll(() => needsOf(box)).toMatchObject([{ text: 'was stopped after 1 s.' }]);
  await expect.poll(() => isRunning(box.read('../home/pid').trim())).toBe(false);
  box.open().press('F12', 'i', 'd');
  await expect.poll(() => needsOf(box)).toEqual([]);
});

test('a repository cannot set the command', async () => {
  const box = new Sandbox();
  const calls = logCalls(box);
  await box.agent('ada');
  box.write('.crew/settings.json', JSON.stringify({ notify: 'touch pwned' }));
  await expect.poll(calls).toEqual([expect.stringContaining('has no setting "notify"')]);
  expect(readdirSync(box.home)).not.toContain('pwned');
});
