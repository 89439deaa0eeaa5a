import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Emulator } from '../../src/pty/emulator.ts';
import { Flood } from '../../src/pty/flood.ts';
import { Frames } from '../../src/pty/frames.ts';
import { Grid } from '../../src/pty/grid.ts';
import { renderRows } from '../../src/pty/render.ts';
import { addShortcuts } from '../../src/pty/xterm/shortcuts.ts';
import { cellsOf, control, gridOf, output, seeded, size, style, text } from '../support/arbitraries.js';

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

function plainEmulator(size) {
  addShortcuts.mockImplementationOnce(() => {});
  return new Emulator(size, 100_000);
}

function stateOf(emulator) {
  const { xterm, size } = emulator;
  const rows = emulator.snapshot().flatMap(({ ansi }) => renderRows(ansi, size.cols));
  const history = rows.map(({ grid, wraps }) => `${cellsOf(grid)} ${wraps}`);
  return { screen: cellsOf(gridOf(xterm)), cursor: xterm.cursor, pen: xterm.pen, history };
}

test("printing and scrolling by the shortcuts gives the same screen and history as xterm's own ways", () => {
  const writes = fc.array(fc.oneof(text, text, text, style, control, control, rare), { maxLength: 80, size: 'max' });
  const property = fc.property(size, writes, (size, writes) => {
    const [fast, plain] = [new Emulator(size, 100_000), plainEmulator(size)];
    for (const bytes of writes) for (const emulator of [fast, plain]) emulator.write(Buffer.from(bytes));
    expect(stateOf(fast)).toEqual(stateOf(plain));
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
  const stream = fc.array(fc.oneof(run, run, run, control, output), { minLength: 1, maxLength: 5 });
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
