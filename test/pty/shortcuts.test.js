import { StringDecoder } from 'node:string_decoder';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Emulator } from '../../src/pty/emulator.ts';
import { Flood } from '../../src/pty/flood.ts';
import { Frames } from '../../src/pty/frames.ts';
import { Grid } from '../../src/pty/grid.ts';
import { renderRows } from '../../src/pty/render.ts';
import { coreOf } from '../../src/pty/xterm/core.ts';
import { addShortcuts } from '../../src/pty/xterm/shortcuts.ts';
import { cellsOf, control, cut, gridOf, output, seeded, size, style, text } from '../support/arbitraries.js';

// An earlier file in this process may have loaded these modules without the spy.
vi.hoisted(() => vi.resetModules());
vi.mock('../../src/pty/xterm/shortcuts.ts', { spy: true });

/** Sequences that move or change many cells at once, and characters that join their neighbours. */
const rare = fc.constantFrom(
  ...['#8', 'c', 'D', 'E', '[!p', '[?6h', '[?6l', '[?47h', '[?47l', '[?1047h', '[?1047l', '[?3h', '[?45h'].map(
    (rest) => `\x1b${rest}`,
  ),
  ...['2 @', '2 A', "2'}", "2'~", '3J', '?J', '?1K', '1"q', '0"q', '2E', '2F', '3d', '2;5r'].map(
    (rest) => `\x1b[${rest}`,
  ),
  ...['\u0301', '\u200d', '\ufe0f', '\u0600', '█', '▟', '\u257f'],
);

/** Sequences that are odd, too long or broken off, and bytes that are not UTF-8. */
const odd = fc.oneof(
  fc.constantFrom(
    ...[
      '38;5',
      '38;2;1;2',
      '38;7;1m',
      '48;2;300;2;1;1m',
      '38:5:9m',
      '38;5:9m',
      '1;38;5;3;48;2;1;2;3;4m',
      '38m',
      ';m',
    ].map((rest) => `\x1b[${rest}`),
    ...['', '?', '1?C', '>4m', '2\nC', '2\x18', '4294967297C', '2y', '2é', `${'1;'.repeat(40)}31m`, '6n', '?7$p'].map(
      (rest) => `\x1b[${rest}`,
    ),
    ...[
      '\x1b',
      '\x1b]2;é',
      '\x07',
      '\x1bP',
      '\0',
      '\x0e',
      '\x0f',
      '\x7f',
      '\x85',
      '\x9b',
      '\ufeff',
      '\xa0',
      '\u{10ffff}',
    ],
  ),
  fc.array(fc.constantFrom(0x80, 0x94, 0x9f, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xe2, 0xed, 0xf0, 0xf4, 0xf5), {
    maxLength: 4,
  }),
);

/** Without the shortcuts, and with xterm's own parser. */
function plainEmulator(size) {
  addShortcuts.mockImplementationOnce(() => {});
  const emulator = new Emulator(size, 100_000);
  const utf8 = new StringDecoder();
  emulator.write = (bytes) => coreOf(emulator.xterm.term)._inputHandler.parse(utf8.write(bytes));
  return emulator;
}

function stateOf(emulator) {
  const { xterm, size } = emulator;
  const rows = emulator.snapshot().flatMap(({ ansi }) => renderRows(ansi, size.cols));
  const history = rows.map(({ grid, wraps }) => `${cellsOf(grid)} ${wraps}`);
  return { screen: cellsOf(gridOf(xterm)), cursor: xterm.cursor, pen: xterm.pen, history };
}

test("parsing, erasing and scrolling by the shortcuts gives the same screen and history as xterm's own ways", () => {
  const writes = fc.array(fc.oneof(text, text, text, style, control, control, rare, odd), {
    maxLength: 80,
    size: 'max',
  });
  const property = fc.property(size, writes, fc.array(fc.nat()), (size, writes, places) => {
    const [fast, plain] = [new Emulator(size, 100_000), plainEmulator(size)];
    const reads = cut(Buffer.concat(writes.map((each) => Buffer.from(each))), places);
    const [actual, expected] = [fast, plain].map((emulator) => {
      const answers = [];
      emulator.xterm.term.onData((answer) => answers.push(answer));
      for (const bytes of reads) emulator.write(bytes);
      return { ...stateOf(emulator), answers, title: emulator.text().title };
    });
    expect(actual).toEqual(expected);
  });
  fc.assert(property, seeded(300));
});

test('reading only the rows that changed gives the same grid as reading all', () => {
  const steps = fc.array(fc.oneof(text, style, control, control, rare, output, size), { maxLength: 40, size: 'max' });
  const property = fc.property(size, steps, (size, steps) => {
    const [fast, plain] = [new Emulator(size, 0), plainEmulator(size)];
    let grid = new Grid(size);
    for (const step of steps) {
      for (const emulator of [fast, plain])
        typeof step === 'string' ? emulator.write(Buffer.from(step)) : emulator.resize(step);
      if (!grid.hasSize(fast.size)) grid = new Grid(fast.size);
      fast.xterm.readScreen(grid);
      expect(cellsOf(grid)).toEqual(cellsOf(gridOf(plain.xterm)));
    }
  });
  fc.assert(property, seeded(150));
});

test('skipping the lines of a flood gives the same screen and history as parsing them', () => {
  const invalid = fc.constantFrom([0xff], [0xe6, 0x97], [0xc2], [0x80]);
  const part = fc.oneof(text, text, style, style, fc.constant('\x1b[K'), invalid).map((each) => Buffer.from(each));
  const line = fc.array(part, { maxLength: 5 }).map((parts) => Buffer.concat([...parts, Buffer.from('\r\n')]));
  const run = fc
    .tuple(fc.array(line, { minLength: 1, maxLength: 9 }), fc.integer({ min: 60, max: 700 }))
    .map(([lines, count]) =>
      Array.from({ length: count }, (_, n) => [Buffer.from(`${n}`), lines[n % lines.length]]).flat(),
    );
  // A few lines that each wrap over many rows.
  const long = fc
    .array(fc.tuple(fc.array(part, { maxLength: 5 }), fc.nat(100)), { minLength: 3, maxLength: 8 })
    .map((lines) =>
      lines.flatMap(([parts, count]) => [
        ...Array(count)
          .fill([...parts, 'word '])
          .flat(),
        '\r\n',
      ]),
    );
  const stream = fc.array(fc.oneof(run, run, long, long, control, output), { minLength: 1, maxLength: 5 });
  const reads = fc.array(fc.record({ length: fc.integer({ min: 1, max: 9000 }), isLooked: fc.nat(5) }), {
    minLength: 1,
  });
  let skipped = 0;
  const property = fc.property(stream, reads, fc.integer({ min: 20, max: 60 }), (parts, reads, cols) => {
    const bytes = Buffer.concat(parts.flat().map((each) => Buffer.from(each)));
    const [fast, plain] = [new Emulator({ cols, rows: 6 }, 100_000), plainEmulator({ cols, rows: 6 })];
    const skip = vi.spyOn(fast, 'skip');
    const flood = new Flood(fast, (piece) => fast.write(piece));
    // Terminals ignore NUL, and this many begin a flood.
    flood.write(Buffer.alloc(40_000));
    for (let at = 0, n = 0; at < bytes.length; n++) {
      const { length, isLooked } = reads[n % reads.length];
      flood.write(bytes.subarray(at, at + length));
      at += length;
      if (isLooked === 5) flood.flush();
    }
    flood.flush();
    flood.dispose();
    plain.write(bytes);
    if (skip.mock.calls.length > 0) skipped++;
    expect(stateOf(fast)).toEqual(stateOf(plain));
    const textOf = (emulator) => emulator.snapshot().reduce((all, chunk) => all + chunk.text, '');
    expect(textOf(fast)).toBe(textOf(plain));
  });
  fc.assert(property, seeded(50));
  expect(skipped).toBeGreaterThan(10);
});

test('a flood of long lines skips the emulator, unless they would make too large a chunk', () => {
  for (const length of [30_000, 200_000]) {
    const emulator = new Emulator({ cols: 80, rows: 6 }, 100_000);
    const skip = vi.spyOn(emulator, 'skip');
    const flood = new Flood(emulator, (piece) => emulator.write(piece));
    const lines = [...'abcdefgh'].map((letter) => letter.repeat(length));
    const bytes = Buffer.from(`${lines.join('\r\n')}\r\n`);
    for (let at = 0; at < bytes.length; at += 4096) flood.write(bytes.subarray(at, at + 4096));
    flood.flush();
    flood.dispose();
    const text = emulator.snapshot().reduce((all, chunk) => all + chunk.text, '');
    expect(text.trimEnd().split('\n')).toEqual(lines);
    expect(skip.mock.calls.length > 0).toBe(length === 30_000);
  }
});

test('in a flood of frames a viewer sees only whole ones, in order, and at last the final screen', () => {
  const steps = fc.array(fc.record({ output, isLooked: fc.boolean() }), { minLength: 1, maxLength: 8 });
  const property = fc.property(size, steps, (size, steps) => {
    const [fast, plain] = [new Emulator(size, 0), plainEmulator(size)];
    const frames = new Frames(
      fast.xterm,
      () => {},
      () => true,
    );
    const look = () => cellsOf(frames.latest().grid).join('\n');
    let whole = [look()];
    for (const { output, isLooked } of steps) {
      fast.write(Buffer.from(`\x1b[?2026h${output}`));
      frames.invalidate();
      if (isLooked) {
        const seen = look();
        expect(whole).toContain(seen);
        whole = whole.slice(whole.indexOf(seen));
      }
      fast.write(Buffer.from('\x1b[?2026l'));
      frames.invalidate();
      plain.write(Buffer.from(`\x1b[?2026h${output}\x1b[?2026l`));
      whole.push(cellsOf(gridOf(plain.xterm)).join('\n'));
    }
    expect(look()).toBe(whole.at(-1));
  });
  fc.assert(property, seeded(150));
});
