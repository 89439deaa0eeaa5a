import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

/** A program that sets some modes, then keeps all that it is sent in the file `got`. */
const spy = (setUp) => `process.stdout.write(${JSON.stringify(`${setUp}spying\r\n`)});
  let all = ''; process.stdin.on('data', (bytes) => require('fs').writeFileSync('got', all += bytes))`;

async function spyOn(box, setUp, args = ['dashboard']) {
  box.write('got', '');
  await box.program('spy', spy(setUp));
  const terminal = box.open(args);
  await terminal.shows('spying');
  return { terminal, got: () => expect.poll(() => box.read('got')) };
}

test('colours, attributes, links, wide text and the cursor shape reach the viewer', async () => {
  const box = new Sandbox();
  const text =
    '\x1b[1;3;4:3;38;2;1;2;3;48;5;200mS\x1b[0m \x1b]8;;https://example.com\x07link\x1b]8;;\x07 日👨‍👩‍👧|\x1b[5 q';
  const { terminal } = await spyOn(box, text, ['attach', 'spy']);
  const cell = terminal.cell(0, 0);
  expect([
    cell.getFgColor(),
    cell.getBgColor(),
    ...[cell.isBold(), cell.isItalic(), cell.isUnderline()].map(Boolean),
  ]).toEqual([0x010203, 200, true, true, true]);
  expect([7, 9, 11].map((x) => terminal.cell(x, 0).getChars())).toEqual(['日', '👨‍👩‍👧', '|']);
  expect(terminal.raw).toContain('\x1b]8;;https://example.com\x1b\\link');
  expect(terminal.xterm.cursor).toMatchObject({ shape: 5, visible: true });
});

test.each([
  ['no extension', '', '\n\x03\x1b\x1b[A'],
  ['application cursor keys', '\x1b[?1h', '\n\x03\x1b\x1bOA'],
  ['kitty keys', '\x1b[>1u', '\x1b[13;2u\x1b[99;5u\x1b[27u\x1b[A'],
  ['modifyOtherKeys', '\x1b[>4;2m', '\x1b[27;2;13~\x1b[27;5;99~\x1b\x1b[A'],
  ['kitty keys, popped again', '\x1b[>1u\x1b[<u', '\n\x03\x1b\x1b[A'],
])('Shift+Enter, Ctrl+C, Esc and Up with %s', async (_, setUp, expected) => {
  const { terminal, got } = await spyOn(new Sandbox(), setUp);
  terminal.press('\x1b[13;2u', '\x03', 'Esc', 'Up');
  await got().toBe(expected);
});

test('a lone Esc arrives, and after the prefix so do the keys that crew takes', async () => {
  const { terminal, got } = await spyOn(new Sandbox(), '');
  terminal.press('\x1b');
  await got().toBe('\x1b');
  terminal.press('F12', 'F12', 'F12', 'F1', '\x1c', '\x1c');
  await got().toBe('\x1b\x1b[24~\x1bOP\x1c');
});

test('paste and mouse reach a program that asks, in its own coordinates', async () => {
  const { terminal, got } = await spyOn(new Sandbox(), '\x1b[?2004h\x1b[?1002h\x1b[?1006h');
  terminal.press('\x1b[200~a\x1b[24~q\x1b[201~');
  terminal.click({ x: 34, y: 5 });
  await got().toBe('\x1b[200~a\x1b[24~q\x1b[201~\x1b[<0;5;4M\x1b[<0;5;4m');
});

test('a program hears when it gains and loses the focus', async () => {
  const box = new Sandbox();
  await box.shell();
  box.write('got', '');
  await box.program('spy', spy('\x1b[?1004h'));
  await box.crew('wait', 'spy', '--text', 'spying');
  const terminal = box.open();
  await terminal.shows('sh>');
  terminal.press('F2');
  await terminal.shows('spying');
  terminal.press('\x1b[O');
  await expect.poll(() => box.read('got')).toBe('\x1b[I\x1b[O');
});

test('a big paste into a program that is not reading stalls nobody, and arrives whole', async () => {
  const box = new Sandbox();
  await box.crew(
    'summon',
    'slow',
    '--',
    'sh',
    '-c',
    'stty raw -echo; echo waiting; kill -STOP $$; head -c 2000000 > got; echo read; cat',
  );
  await box.shell();
  const terminal = box.open();
  await terminal.shows('waiting');
  const text = '0123456789'.repeat(200_000);
  terminal.press(`\x1b[200~${text}\x1b[201~`, 'F2', 'echo $((6 * 7))\r');
  await terminal.shows('│42');
  process.kill((await box.member('slow')).pid, 'SIGCONT');
  await box.crew('wait', 'slow', '--text', 'read');
  expect(box.read('got') === text).toBe(true);
});

test("queries are answered, with the viewer's own colours; the clipboard can be written but not read", async () => {
  const box = new Sandbox();
  const terminal = box.open();
  await terminal.shows('Welcome');
  terminal.press('\x1b]11;rgb:fafa/fafa/fafa\x07', 'F12');
  await terminal.shows('Menu');
  box.write('got', '');
  await box.program('spy', spy('\x1b]52;c;?\x07\x1b]52;c;aGk=\x07\x1b]11;?\x07\x1b[>q\x1b[?u\x1b[18t\x1b[6n\x1b[c'));
  await expect
    .poll(() => box.read('got'))
    .toBe('\x1b]11;rgb:fafa/fafa/fafa\x1b\\\x1bP>|crew\x1b\\\x1b[?0u\x1b[8;29;90t\x1b[1;1R\x1b[?1;2c');
  await expect.poll(() => terminal.raw.match(/\x1b\]52;c;[^\x1b]*/g)).toEqual(['\x1b]52;c;aGk=']);
});

test('half a synchronized frame is not shown, unless it never ends', async () => {
  const box = new Sandbox();
  const frames =
    "process.stdout.write('\\x1b[?2026h\\rTORN'); setTimeout(() => process.stdout.write('\\rwhole\\x1b[?2026l\\x1b[?2026h'), 60)";
  await box.program(
    'a',
    `console.log('first'); process.stdin.on('data', (key) => { if (key == 'a') { ${frames} } else console.log(' stuck') })`,
  );
  const terminal = box.open();
  await terminal.shows('first');
  terminal.press('a');
  await terminal.shows('whole');
  expect(terminal.raw).not.toContain('TORN');
  terminal.press('b');
  await terminal.shows('stuck');
});

test('a hidden program that keeps drawing is read whole, and still gets its answers and its keys', async () => {
  const box = new Sandbox();
  const draw = `let n = 0; const timer = setInterval(() => { console.log('frame', ++n); if (n === 150) process.stdout.write('\\x1b[5n') }, 10)`;
  const onKey = `(key) => { console.log(JSON.stringify(String(key))); if (key[0] === 113) clearInterval(timer) }`;
  await box.program('a', `${draw}; process.stdin.on('data', ${onKey})`);
  await expect.poll(() => box.crew('screen', 'a', '--all'), { interval: 300 }).toMatch(/\[0n"[\s\S]*frame 250\n/);
  await box.crew('keys', 'a', 'q');
  await box.crew('wait', 'a', '--text', '"q"');
  const frames = (await box.crew('screen', 'a', '--all')).match(/(?<=frame )\d+/g).map(Number);
  expect(frames).toEqual(frames.map((_, index) => index + 1));
});
