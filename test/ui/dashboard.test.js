import { expect, test } from 'vitest';
import { isRunning, Sandbox } from '../support/sandbox.js';

test('the first run explains itself and offers a shell; members outlive the window', async () => {
  const box = new Sandbox();
  const terminal = box.open([]);
  await terminal.shows(/Welcome to crew[\s\S]*No agent client is on PATH/);
  terminal.press('F1');
  await terminal.shows('● Shell');
  terminal.press('Enter', 'echo typed $((1 + 1))head\r');
  await terminal.shows('typed 2head');
  terminal.press('F3', 'second', 'Enter');
  await terminal.shows(/F2 \+ summon.*\n.F3 \$ second/);
  terminal.pty.destroy();
  await terminal.exited;

  const again = box.open();
  await again.shows('─ second');
  again.press('F1');
  await again.shows('typed 2head');
  again.press('\x1c', 'q');
  expect((await again.exited).exitCode).toBe(0);
  expect(again.text).toContain('2 members still running');
});

test('a taken name is shown in the dialog, which stays open', async () => {
  const box = new Sandbox();
  await box.shell();
  const terminal = box.open();
  terminal.press('F12', 'a', 'sh', 'Enter');
  await terminal.shows('is taken');
  terminal.press('2', 'Enter');
  await terminal.shows('F2 $ sh2');
});

test('release asks first and names its target; only y agrees; slots stay put', async () => {
  const box = new Sandbox();
  const { pid } = await box.program('one', '');
  await box.program('two', '');
  const terminal = box.open();
  terminal.press('Shift+F1');
  await terminal.shows('Release one?');
  terminal.press('Enter');
  await terminal.lacks('Release one?');
  expect(isRunning(pid)).toBe(true);
  terminal.press('Shift+F1', 'y');
  await terminal.shows('Released one.');
  expect(isRunning(pid)).toBe(false);
  expect(terminal.text).toMatch(/F1 \+ summon.*\n▌F2 . two/);
});

test('a question rings, notifies and is one key away; a finished turn shows until it is seen', async () => {
  const box = new Sandbox();
  await box.shell();
  const ada = await box.agent('ada');
  await box.agent('bob');
  const terminal = box.open();
  await terminal.shows(/ada +idle/);
  await box.send('ada', 'please ASK', '--wait');
  await box.send('bob', 'hello', '--wait');
  await terminal.shows(/1 needs you[\s\S]*ada +asks[\s\S]*bob +done/);
  expect(terminal.raw).toContain('\x07');
  expect(terminal.raw).toContain('\x1b]9;crew atlas: ada approve Bash: npm test');
  terminal.press('F12', 'n');
  await terminal.shows('asks: approve Bash: npm test');
  terminal.press('F12', '/', 'Mute messages', 'Enter', 'Enter', 'y');
  await terminal.shows(/Keys are kept from ada[\s\S]*mail muted/);
  expect(ada.dialogInput()).toEqual([]);
  terminal.press('Esc', 'y');
  await terminal.lacks('needs you');
  terminal.press('F12', 'n');
  await terminal.shows(/bob +idle/);
});

test('a crash needs the person, and the last screen stays', async () => {
  const box = new Sandbox();
  await box.shell();
  const { pid } = await box.agent('ada');
  const terminal = box.open();
  process.kill(pid, 'SIGKILL');
  await terminal.shows('ended: killed by SIGKILL');
  terminal.click(terminal.find('ended:'));
  await terminal.shows(/exited: killed by SIGKILL[\s\S]*ready/);
  await terminal.lacks('needs you');
});

test('the grid shows every member at its own size, and a click moves the keys', async () => {
  const box = new Sandbox();
  for (const name of ['one', 'two', 'three', 'four']) await box.shell(name);
  const terminal = box.open();
  terminal.press('F12', 'g');
  await terminal.shows(/one.*┬─ two[\s\S]*three.*┬─ four/);
  terminal.click({ x: 100, y: 25 });
  terminal.press('echo $CREW_AGENT $(stty size)\r');
  await terminal.shows('four 14 45');
  terminal.press('F12', 'g', 'stty size\r');
  await terminal.shows('29 90');
});

test('compose, slash commands, mute and the log', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const terminal = box.open();
  terminal.press('F12', 'm', 'first', 'Enter');
  await expect.poll(ada.prompts).toHaveLength(1);
  terminal.press('F12', 'p', 'F12', '/', "msg ada it's --second", 'Enter');
  await terminal.shows('ada: queued: muted');
  terminal.press('F12', 'l');
  await terminal.shows(/it's --second +queued: muted[\s\S]*first +submitted/);
  terminal.press('c');
  await terminal.shows('cancelled');
  terminal.press('r', 'F12', 'p');
  await expect.poll(ada.prompts).toEqual([expect.stringContaining('first'), expect.stringContaining("it's --second")]);
});

test('help and the palette come from the keymap', async () => {
  const box = new Sandbox();
  box.settings({ keys: { mission: 'z' } });
  const terminal = box.open();
  terminal.press('F12', '?', 'mission');
  await terminal.shows(/Toggle Mission panel +F12 z/);
  terminal.press('Esc', 'F12', '/', 'mssn', 'Enter');
  await terminal.shows('No mission yet');
});

test('scrolling, searching and copying from history', async () => {
  const box = new Sandbox();
  await box.shell();
  const terminal = box.open();
  terminal.press('seq -f "row %g." 3000\r');
  await terminal.shows('row 3000.');
  terminal.press('F12', '[', '/row 12.', 'Enter');
  await terminal.shows(/row 12\.[\s\S]*lines back/);
  terminal.press('Vjy');
  await terminal.shows(/row 3000\.[\s\S]*Copied 2 lines/);
  expect(terminal.raw).toContain(`\x1b]52;c;${btoa('row 12.\nrow 13.')}`);
});

test('the wheel scrolls, a drag copies, and typing returns to the live screen', async () => {
  const box = new Sandbox();
  await box.shell();
  const terminal = box.open();
  terminal.press('seq -f "row %g." 100\r');
  await terminal.shows(/row 100\.\n.*sh>/);
  terminal.mouse(64, { x: 60, y: 10 });
  await terminal.shows('3 lines back');
  const { x, y } = terminal.find('row 80.');
  terminal.mouse(0, { x: x + 4, y });
  terminal.mouse(32, { x: x + 2, y: y + 1 });
  terminal.mouse(0, { x: x + 2, y: y + 1 }, 'm');
  await terminal.shows('Copied');
  expect(terminal.raw).toContain(`\x1b]52;c;${btoa('80.\nrow')}`);
  terminal.press('qvy');
  await terminal.shows('sh> qvy');
});

test('a tiny window says so, and a phone gets tabs', async () => {
  const box = new Sandbox();
  await box.shell();
  const terminal = box.open(['dashboard'], { cols: 20, rows: 4 });
  await terminal.shows('Window too small');
  terminal.resize(1, 1);
  terminal.resize(50, 20);
  await terminal.shows(/\$ 1 sh[\s\S]*\nsh>/);
  terminal.press('stty size\r');
  await terminal.shows('17 50');
});

test('NO_COLOR takes the colour from crew, and not from the panes', async () => {
  const box = new Sandbox();
  await box.program('a', "console.log('\\x1b[31mR')");
  const terminal = box.open(['dashboard'], { env: { NO_COLOR: '1' } });
  terminal.press('F12');
  await terminal.shows(/│R[\s\S]*Menu/);
  expect(terminal.raw.match(/\x1b\[(\d;)*[349]\d[\d;]*m./g)).toEqual(['\x1b[31mR']);
});

test('escape sequences in a question, a message or the mission stay text', async () => {
  const box = new Sandbox();
  const evil = '\x1b]52;c;QUJD\x07\x9b2J';
  await box.program(
    'a',
    `console.log('\\x1b]7501;state=blocked:msg=${Buffer.from(`ask${evil}`).toString('base64')}\\x07')`,
  );
  await box.crew(
    'mission',
    'set',
    JSON.stringify({ title: `title${evil}`, tasks: [{ text: `task${evil}`, owner: evil }] }),
  );
  await box.crew('wait', 'a', '--state', 'blocked');
  await box.send('a', `mail${evil}`, '--from', evil);
  const terminal = box.open();
  terminal.press('F12', 'c');
  await terminal.shows('task]52');
  terminal.press('F12', 'l');
  await terminal.shows('mail]52');
  for (const text of [terminal.raw, await box.crew('list'), await box.crew('inbox')])
    expect(text).not.toMatch(/\x1b\]52|\x9b/);
});

test('when someone else releases the member in front, its keys go to nobody', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  await box.send('ada', 'please ASK', '--wait');
  await box.shell();
  const terminal = box.open();
  terminal.press('F2');
  await terminal.shows('sh>');
  await box.crew('release', 'sh');
  await terminal.shows('sh was released');
  terminal.press('y', 'F1');
  await terminal.reads('asks: approve');
  terminal.press('n');
  await expect.poll(ada.dialogInput).toContain('n');
  expect(ada.dialogInput()).not.toContain('y');
});

test("an exited member's last screen is rewrapped for a narrow window", async () => {
  const box = new Sandbox();
  await box.crew('summon', 'a', '--', 'sh', '-c', 'echo $(seq -s- 35) END');
  await box.crew('wait', 'a', '--state', 'exited');
  await box.open(['dashboard'], { cols: 80, rows: 24 }).shows('35 END');
});
