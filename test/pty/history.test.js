import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CopyMode } from '../../src/pty/copy-mode.ts';
import { Emulator } from '../../src/pty/emulator.ts';
import { cut, seeded } from '../support/arbitraries.js';

const linesOf = (emulator) =>
  emulator
    .snapshot()
    .map((chunk) => chunk.text)
    .join('')
    .trimEnd()
    .split('\n');
const numbered = (count, from = 1) => Array.from({ length: count }, (_, index) => `line ${from + index}`);

function emulatorWith(lines, size = { cols: 40, rows: 10 }, historyLines = 10_000) {
  const emulator = new Emulator(size, historyLines);
  emulator.write(Buffer.from(`${lines.join('\r\n')}\r\n`));
  return emulator;
}

test('a character arrives whole wherever a read splits it', () => {
  const bytes = Buffer.from('a—b…👨‍👩‍👧');
  for (let at = 1; at < bytes.length; at++) {
    const emulator = new Emulator({ cols: 20, rows: 2 }, 0);
    for (const piece of cut(bytes, [at])) emulator.write(piece);
    expect(linesOf(emulator)).toEqual([bytes.toString()]);
  }
});

test('resizing loses and repeats no line', () => {
  const sizes = fc.array(fc.record({ cols: fc.integer({ min: 4, max: 90 }), rows: fc.integer({ min: 2, max: 70 }) }), {
    maxLength: 6,
  });
  const property = fc.property(sizes, (steps) => {
    const lines = numbered(200).map((line, n) => `${line}${'x'.repeat((n * 7) % 100)}`);
    const emulator = emulatorWith(lines);
    for (const size of steps) emulator.resize(size);
    expect(linesOf(emulator)).toEqual(lines);
  });
  fc.assert(property, seeded(40));
});

test('history keeps at least its limit of lines, the newest, and little more', () => {
  const lines = linesOf(emulatorWith(numbered(30_000), undefined, 1000));
  expect(lines.length).toBeGreaterThanOrEqual(1000);
  expect(lines.length).toBeLessThan(1700);
  expect(lines).toEqual(numbered(lines.length, 30_001 - lines.length));
});

test('history is bounded in bytes when one line never ends', () => {
  const emulator = new Emulator({ cols: 200, rows: 10 }, 200);
  emulator.write(Buffer.alloc(2_000_000, 'x'));
  expect(linesOf(emulator).join('').length).toBeLessThan(300_000);
});

test('compressed history reads the same', () => {
  const emulator = emulatorWith(numbered(3000));
  for (const chunk of emulator.snapshot()) chunk.compress();
  expect(linesOf(emulator)).toEqual(numbered(3000));
});

test('rows scrolled off by SU become history, and "erase saved lines" clears it', () => {
  const emulator = emulatorWith(numbered(300));
  emulator.write(Buffer.from('\x1b[9S'));
  expect(linesOf(emulator)).toEqual(numbered(300));
  emulator.write(Buffer.from('\x1b[H\x1b[2J\x1b[3Jfresh'));
  expect(linesOf(emulator)).toEqual(['fresh']);
});

test('a saved cursor stays at its place on the screen while lines scroll', () => {
  const emulator = new Emulator({ cols: 20, rows: 4 }, 100);
  emulator.write(Buffer.from('\x1b[3;5H\x1b7\n\n\n\n\x1b8'));
  expect(emulator.xterm.cursor).toMatchObject({ x: 4, y: 2 });
});

test('the alternate screen has no history, even when the window shrank before it was shown', () => {
  const emulator = new Emulator({ cols: 20, rows: 9 }, 100);
  emulator.resize({ cols: 20, rows: 4 });
  emulator.write(Buffer.from('\x1b[?1049h'));
  emulator.resize({ cols: 10, rows: 4 });
  emulator.write(Buffer.from('\x1b[3;5H\x1b7\n\n\n\n\x1b8'));
  expect(emulator.xterm.cursor).toMatchObject({ x: 4, y: 2 });
});

test('huge counts and noise neither hang the emulator nor lose what follows', () => {
  const emulator = new Emulator({ cols: 20, rows: 4 }, 100);
  const huge = [...'STLMIZ@PX'].map((final) => `\x1b[2147483647${final}`).join('');
  emulator.write(Buffer.from(`\x1b[4;20H\x1b[1J${huge}a\x1b[2147483647b\x1b[2J\x1b[Hstill here`));
  expect(emulator.text().rows[0][0]).toBe('still here');
  emulator.write(
    Buffer.from(`a${'\u0301'.repeat(20_000)}${'\x1b[4096b'.repeat(3)}\r\n\u0301\u0301${'\x1b[4096b'.repeat(9)}`),
  );
  expect(linesOf(emulator).join('').length).toBeLessThan(10_000);
  const noise = fc.property(fc.uint8Array({ maxLength: 3000, size: 'max' }), (bytes) => {
    emulator.write(Buffer.from(bytes));
    emulator.write(Buffer.from('\x18\x1bcafter'));
    expect(emulator.text().rows[0][0]).toBe('after');
    expect(linesOf(emulator).join('')).not.toMatch(/[\x00-\x1f]/);
  });
  fc.assert(noise, seeded(50));
});

test('search finds text across a wrap, in old chunks, and by smart case', async () => {
  const lines = numbered(2000)
    .with(100, `${'.'.repeat(36)}Needle 日本 end`)
    .with(1500, 'another needle');
  const mode = new CopyMode(emulatorWith(lines).history(), { cols: 40, rows: 10 });
  expect(await mode.search('needle', -1)).toBe(true);
  expect(mode.text).toBe('another needle');
  expect(await mode.search('needle', -1)).toBe(true);
  mode.toggleSelection();
  mode.move(-40, 1);
  mode.moveToLineEnd();
  expect(mode.text).toBe('Needle 日本 end');
  mode.clearSelection();
  expect(await mode.search('Another', -1)).toBe(false);
  expect(await mode.search('another', -1)).toBe(true);
  expect(mode.linesBack).toBeGreaterThan(490);
});

test('whole lines are copied from the oldest to the newest', () => {
  const mode = new CopyMode(emulatorWith(numbered(900)).history(), { cols: 6, rows: 10 });
  mode.jump('first');
  mode.toggleSelection(true);
  mode.jump('last');
  expect(mode.text.trimEnd().split('\n')).toEqual(numbered(900));
});
