import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const FILE = '../home/.config/crew/settings.json';

test('a key is rebound in the dashboard; hints follow, and the file keeps its comments', async () => {
  const box = new Sandbox();
  box.settings('\ufeff{\r\n  // mine\r\n  "bell": false,\r\n}\r\n');
  const terminal = box.open();
  terminal.press('F12', 'o', 'open the menu');
  await terminal.shows('Enter rebind');
  terminal.press('Enter');
  await terminal.shows('Press the new key');
  terminal.press('\x02', 'Esc');
  await terminal.shows('Ctrl+B menu');
  expect(box.read(FILE)).toMatch(/\/\/ mine[^}]*"ctrl\+b"/);
  terminal.press('\x02', 'q');
  expect((await terminal.exited).exitCode).toBe(0);
});

test('a change to the file applies at once, and a broken file keeps the last good settings', async () => {
  const box = new Sandbox();
  await box.shell();
  const terminal = box.open();
  await terminal.shows('F12 menu');
  expect(terminal.term.modes.mouseTrackingMode).toBe('drag');
  box.settings({ mouse: false, keys: { prefix: 'C-a' } });
  await terminal.shows('Ctrl+A menu');
  expect(terminal.term.modes.mouseTrackingMode).toBe('none');
  box.settings('{ "mouse": ');
  await terminal.shows('✗ settings');
  expect(terminal.text).toContain('Ctrl+A menu');
  expect(await box.run(['summon', 'b', '--', 'cat'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('settings.json'),
  });
  expect(await box.json('list')).toHaveLength(1);
});

test.each([
  ['{\n"mouse": tru }', 'line 2'],
  ['{"mouze": true}', 'Did you mean "mouse"?'],
  ['{"historyLines": -1}', 'whole number'],
  ['{"keys": {"prefix": "hyper+q"}}', 'no key "hyper+q"'],
  ['{"keys": {"prefix": "a"}}', 'could not be typed'],
  ['{"keys": {"grid": "z", "help": "z"}}', 'both grid and help'],
  ['{"forcedClient": "clawd"}', 'no client "clawd"'],
  ['[]', 'must be an object'],
])('doctor names the fault in %j', async (text, cause) => {
  const box = new Sandbox();
  box.settings(text);
  expect(await box.run(['doctor'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(cause) });
});

test("a repository cannot set a client's command, and the person can", async () => {
  const box = new Sandbox();
  const clients = { claude: { command: `sh -c 'echo "mine: $0"; exec cat' "two words"` } };
  box.write('.crew/settings.json', JSON.stringify({ clients }));
  expect(await box.run(['summon', 'a', '--client', 'claude'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no setting "clients"'),
  });
  box.write('.crew/settings.json', '{"historyLines": 100}');
  box.settings({ clients, forcedClient: 'Claude' });
  await box.crew('summon', 'a');
  await box.crew('wait', 'a', '--text', 'mine: two words');
  expect((await box.json('doctor')).ok).toBe(true);
});
