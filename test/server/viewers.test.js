import { describe, expect, test } from 'vitest';
import { KeyboardModes } from '../../src/pty/keyboard-modes.ts';
import { childOf, countDescriptors } from '../support/processes.js';
import { CREW, Sandbox } from '../support/sandbox.js';
import { TestTerminal } from '../support/terminal.js';

const sizeOf = async (box, name = 'sh') => {
  const rows = (await box.crew('screen', name, '--no-trim')).split('\n');
  return `${rows[0].length}×${rows.length - 1}`;
};

describe.each([
  ['directly', {}],
  ['by relay', { CREW_RELAY: '1' }],
])('attached %s', (_, env) => {
  test.each([
    ['its key', ({ terminal }) => terminal.press('F12', 'q')],
    ['SIGTERM', ({ terminal }) => process.kill(childOf(terminal.pty.pid), 'SIGTERM')],
    ['a stopped crew', ({ box }) => box.crew('stop')],
    ['the death of all of crew', ({ box }) => box.killCrew()],
  ])('leaving by %s restores the terminal', async (_, leave) => {
    const box = new Sandbox();
    await box.program('a', "console.log('\\x1b[?1003h\\x1b[?25l\\x1b[3 q\\x1b[>1uinside')");
    const script = `before=$(stty -g); node "$0"; [ "$before" = "$(stty -g)" ] && echo same termios; cat`;
    const terminal = new TestTerminal(box.env.SHELL, ['-c', script, CREW], {
      cwd: box.repo,
      env: { ...box.env, ...env },
    });
    const keyboard = new KeyboardModes(terminal.term, () => {});
    const modes = () => ({
      ...terminal.term.modes,
      ...terminal.xterm.cursor,
      x: 0,
      y: 0,
      screen: terminal.term.buffer.active.type,
      otherKeys: keyboard.modifyOtherKeys,
    });
    const before = modes();
    await terminal.shows('inside');
    expect([modes().mouseTrackingMode, keyboard.kitty]).toEqual(['any', 5]);
    await leave({ box, terminal });
    await terminal.shows('same termios');
    expect(modes()).toEqual(before);
    expect(terminal.raw.split('\x1b[<u')).toHaveLength(2);
  });

  test('a viewer that stops reading holds nobody up, and catches up with the latest screen', async () => {
    const box = new Sandbox();
    await box.shell();
    const terminal = box.open(['dashboard'], { env });
    await terminal.shows('sh>');
    terminal.pty.pause();
    await box.crew(
      'keys',
      'sh',
      'for n in $(seq 100); do seq -f "$n %080g" $n 9 900; sleep 0.01; done; echo finished $n',
      'Enter',
    );
    await box.crew('wait', 'sh', '--text', 'finished 100');
    terminal.pty.resume();
    await terminal.shows('finished 100');
  });
});

test('a pane follows the viewer in use, and never one with --no-resize', async () => {
  const box = new Sandbox();
  await box.shell();
  const wide = box.open();
  await wide.shows('sh>');
  expect(await sizeOf(box)).toBe('90×29');
  const watcher = box.open(['dashboard', '--no-resize'], { cols: 60, rows: 15 });
  watcher.press('echo seen');
  await wide.shows('echo seen');
  expect(await sizeOf(box)).toBe('90×29');
  const narrow = box.open(['dashboard'], { cols: 50, rows: 20 });
  await narrow.shows('sh>');
  expect(await sizeOf(box)).toBe('50×17');
  wide.press('x');
  await expect.poll(() => sizeOf(box)).toBe('90×29');
  wide.resize(100, 24);
  await expect.poll(() => sizeOf(box)).toBe('77×21');
  wide.press('F12', 'q');
  await expect.poll(() => sizeOf(box)).toBe('50×17');
});

test('attach shows one member with no chrome, passes F-keys on, and ends with the member', async () => {
  const box = new Sandbox();
  await box.program(
    'a',
    "console.log('alone'); process.stdin.on('data', (key) => console.log(JSON.stringify(String(key))))",
  );
  const terminal = box.open(['attach', 'a']);
  terminal.press('F1');
  await terminal.shows('OP');
  expect(terminal.text.trimEnd()).toBe('alone\n"\\u001bOP"');
  await box.crew('release', 'a');
  await terminal.shows('a was released.');
});

test('reattaching many times repeats no history and leaks no descriptor', async () => {
  const box = new Sandbox();
  await box.crew('summon', 'a', '--', 'sh', '-c', 'seq -f "%070g" 300; exec cat');
  await box.crew('wait', 'a', '--text', '0300');
  const history = await box.crew('screen', 'a', '--all');
  const descriptors = () => countDescriptors(box.lock.pid) + countDescriptors(box.hostPid);
  let afterFirst;
  for (let round = 0; round < 8; round++) {
    const terminal = box.open(['dashboard'], { cols: 60 + 25 * (round % 3), rows: 12 + 9 * (round % 4) });
    await terminal.shows(/300[\s\S]*F12 menu/);
    terminal.press('F12', 'q');
    await terminal.exited;
    afterFirst ??= descriptors();
  }
  expect(await box.crew('screen', 'a', '--all')).toBe(history);
  await expect.poll(descriptors).toBeLessThanOrEqual(afterFirst);
});

test('the dashboard refuses to open inside its own pane', async () => {
  const box = new Sandbox();
  await box.shell();
  await box.crew('keys', 'sh', 'crew dashboard', 'Enter');
  await box.crew('wait', 'sh', '--text', 'inside the crew already');
});

test('an idle crew with an open dashboard never wakes', async () => {
  const box = new Sandbox();
  await box.shell();
  await box.agent('ada');
  await box.open().shows(/ada +idle/);
  await box.comesToRest();
});
