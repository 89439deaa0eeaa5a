import fc from 'fast-check';
import { Grid } from '../../src/pty/grid.ts';
import { CELL_WORDS } from '../../src/pty/style.ts';

export const seeded = (numRuns) => ({
  seed: Number(process.env.SEED ?? 20_270_102),
  numRuns: Number(process.env.RUNS ?? numRuns),
});

const number = (max) => fc.integer({ min: 0, max });
const byte = number(255);

export const text = fc
  .array(fc.constantFrom(...'abcxyz0189  .-éЖ─│→日本語한', '😀', '⚠️', '❤️', '👨‍👩‍👧‍👦', '🇩🇪', '👍🏽', 'e\u0301', '✓'), {
    maxLength: 24,
  })
  .map((characters) => characters.join(''));

export const style = fc
  .oneof(
    fc.constantFrom('', 0, 1, 2, 3, 4, 5, 7, 8, 9, 22, 23, 24, 27, 31, 39, 42, 49, 53, 59, 95, 103, '4:3', '0;1;33'),
    fc.tuple(fc.constantFrom(38, 48, 58), byte).map(([layer, index]) => `${layer};5;${index}`),
    fc
      .tuple(fc.constantFrom(38, 48, 58), byte, byte, number(254))
      .map(([layer, ...rgb]) => `${layer};2;${rgb.join(';')}`),
  )
  .map((codes) => `\x1b[${codes}m`);

export const control = fc.oneof(
  fc.constantFrom(
    '\r\n',
    '\r\n',
    '\r',
    '\n',
    '\t',
    '\b',
    '\x1bM',
    '\x1b7',
    '\x1b8',
    '\x1b[?25l',
    '\x1b[?25h',
    '\x1b[5 q',
  ),
  fc.constantFrom(
    '\x1b[?1049h',
    '\x1b[?1049l',
    '\x1b[?7l',
    '\x1b[?7h',
    '\x1b[4h',
    '\x1b[4l',
    '\x1b[r',
    '\x1b(0',
    '\x1b(B',
  ),
  fc.constantFrom('https://example.com/a', 'file:///b', '').map((uri) => `\x1b]8;;${uri}\x1b\\`),
  fc.tuple(number(12), fc.constantFrom(...'ABCDGLMPSTX@b')).map(([count, final]) => `\x1b[${count}${final}`),
  fc.tuple(number(2), fc.constantFrom('J', 'K')).map(([mode, final]) => `\x1b[${mode}${final}`),
  fc.tuple(number(14), number(44), fc.constantFrom('H', 'H', 'r')).map(([y, x, final]) => `\x1b[${y};${x}${final}`),
);

export const output = fc
  .array(fc.oneof(text, text, style, control), { maxLength: 40, size: 'max' })
  .map((parts) => parts.join(''));

export const size = fc.record({ cols: fc.integer({ min: 2, max: 44 }), rows: fc.integer({ min: 1, max: 14 }) });

/** Cuts bytes at the given places, as reads would. */
export function cut(bytes, places) {
  const bounds = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return bounds.slice(1).map((end, index) => bytes.subarray(bounds[index], end));
}

export function gridOf(xterm) {
  const grid = new Grid(xterm.term);
  xterm.readScreen(grid);
  return grid;
}

/** Every cell's text, style and link, in a form that shows a difference well. */
export function cellsOf(grid) {
  const describe = (cell) => {
    const words = grid.words.subarray(cell * CELL_WORDS + 1, (cell + 1) * CELL_WORDS);
    return `${grid.textAt(cell)}${words.some(Boolean) ? `<${words}>` : ''}${grid.linkAt(cell)}`;
  };
  return Array.from({ length: grid.rows }, (_, y) =>
    Array.from({ length: grid.cols }, (_, x) => describe(y * grid.cols + x)).join('|'),
  );
}
