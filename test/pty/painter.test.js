import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ENTER_VIEW } from '../../src/protocol/terminal-modes.ts';
import { findScroll } from '../../src/pty/find-scroll.ts';
import { Frames } from '../../src/pty/frames.ts';
import { Composer } from '../../src/pty/host/compose.ts';
import { Painter } from '../../src/pty/painter.ts';
import { renderBlock } from '../../src/pty/render.ts';
import { Xterm } from '../../src/pty/xterm.ts';
import { cellsOf, control, gridOf, output, seeded, size, style, text } from '../support/arbitraries.js';

// An earlier file in this process may have loaded these modules without the spy.
vi.hoisted(() => vi.resetModules());
vi.mock('../../src/pty/find-scroll.ts', { spy: true });

const place = fc.record({ x: fc.nat(30), y: fc.nat(10) });
const overlay = fc.record({
  place,
  size,
  ansi: fc.array(fc.oneof(text, style, fc.constant('\n'))).map((parts) => parts.join('')),
});
const seldom = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, arbitrary);
/** Fills the pane with rows that differ, or moves some of them. */
const scrolling = fc.oneof(
  fc
    .array(fc.tuple(style, text, control, text), { minLength: 14, maxLength: 14 })
    .map((rows) =>
      rows.map(([style, text, control, more], y) => `${y} ${style}${text}${y % 7 ? '' : control}${more}`).join('\r\n'),
    ),
  fc
    .tuple(fc.nat(4), fc.nat(3), fc.constantFrom(...'LMST'), text)
    .map(([y, count, final, text]) => `\x1b[${y}H\x1b[${count}${final}${text}`),
);
const large = fc.record({ cols: fc.integer({ min: 30, max: 60 }), rows: fc.integer({ min: 10, max: 20 }) });
const step = fc.record({
  outputs: fc.array(fc.oneof(output, text, control, scrolling, scrolling), { maxLength: 2 }),
  overlays: seldom(fc.array(overlay, { maxLength: 2 })),
  resize: seldom(size),
});
const sidebar = (size) =>
  renderBlock(Array.from({ length: size.rows }, (_, y) => `\x1b[1mF${y}\x1b[m 日本`).join('\n'), size);
const HIDDEN = { x: 0, y: 0, visible: false, shape: 0 };

test('what the painter wrote, replayed into a fresh emulator, is the screen as composed afresh', () => {
  const scrolls = new Set();
  const property = fc.property(
    fc.oneof(size, large),
    fc.oneof(size, large),
    place,
    fc.array(step, { minLength: 1, maxLength: 8, size: 'max' }),
    (start, paneSize, at, steps) => {
      const pane = new Xterm(paneSize, 5);
      const twin = new Xterm(paneSize, 5);
      const frames = new Frames(pane);
      const outer = new Xterm(start, 0);
      const [composer, painter] = [new Composer(), new Painter()];
      outer.parse(ENTER_VIEW);
      let rect;
      let chrome;
      let overlays = [];
      for (const step of steps) {
        if (step.resize) {
          outer.term.resize(step.resize.cols, step.resize.rows);
          painter.forget();
        }
        const { cols, rows } = outer.term;
        if (!rect || step.resize) {
          rect = { x: at.x % cols, y: at.y % rows, cols: cols - (at.x % cols), rows: rows - (at.y % rows) };
          chrome = [{ grid: sidebar({ cols, rows }), rect: { x: 0, y: 0, cols, rows } }];
        }
        overlays =
          step.overlays?.map(({ place, size, ansi }) => ({
            grid: renderBlock(ansi, size),
            rect: { ...place, ...size },
          })) ?? overlays;
        // Another viewer may take a frame that this one misses.
        for (const output of step.outputs) {
          for (const xterm of [pane, twin]) xterm.parse(output);
          frames.invalidate();
          frames.latest();
        }
        const layersOf = (frame) => [...chrome, { ...frame, rect, hasCursor: true }, ...overlays];
        const frame = composer.compose({ cols, rows }, layersOf(frames.latest()));
        const painted = painter.paint(frame);
        outer.parse(painted);
        if (findScroll.mock.results.at(-1)?.value) scrolls.add(Math.sign(findScroll.mock.results.at(-1).value.count));
        const { grid, cursor } = new Composer().compose(
          { cols, rows },
          layersOf({ grid: gridOf(twin), cursor: twin.cursor }),
        );
        expect(cellsOf(gridOf(outer))).toEqual(cellsOf(grid));
        expect(outer.cursor).toEqual(cursor);
        expect(painter.paint(frame)).toBe('');
      }
    },
  );
  fc.assert(property, seeded(400));
  expect([...scrolls].sort()).toEqual([-1, 1]);
});

test("a painted pane has the same characters and attributes by xterm's public interface", () => {
  const flags = ['Bold', 'Dim', 'Italic', 'Blink', 'Inverse', 'Invisible', 'Strikethrough', 'Overline'];
  const describe = ({ term }, x, y) => {
    const cell = term.buffer.active.getLine(term.buffer.active.baseY + y).getCell(x);
    const colours = [cell.getFgColorMode(), cell.getFgColor(), cell.getBgColorMode(), cell.getBgColor()];
    return [
      cell.getChars() || ' ',
      cell.getWidth(),
      ...colours,
      ...flags.map((flag) => Boolean(cell[`is${flag}`]())),
    ].join();
  };
  const lines = fc.array(fc.oneof(text, style, fc.constant('\r\n')), { maxLength: 30, size: 'max' });
  const property = fc.property(lines, (parts) => {
    const [pane, outer] = [0, 1].map(() => new Xterm({ cols: 40, rows: 6 }, 0));
    pane.parse(parts.join(''));
    outer.parse(ENTER_VIEW + new Painter().paint({ grid: gridOf(pane), cursor: HIDDEN }));
    const all = (xterm) => Array.from({ length: 240 }, (_, cell) => describe(xterm, cell % 40, Math.floor(cell / 40)));
    expect(all(outer)).toEqual(all(pane));
  });
  fc.assert(property, seeded(150));
});

test('a border stays straight in a terminal that disagrees about the width of emoji', async () => {
  const { Terminal } = await import('@xterm/headless');
  // Without the graphemes addon, xterm gives a smiley one cell and a family four.
  const outer = new Terminal({ cols: 14, rows: 4, allowProposedApi: true });
  const painter = new Painter();
  const show = async (lines) => {
    const grid = renderBlock(lines.join('\n'), outer);
    for (let y = 0; y < 4; y++) grid.draw(renderBlock('│', { cols: 1, rows: 1 }), { x: 6, y, cols: 1, rows: 1 });
    await new Promise((resolve) => outer.write(painter.paint({ grid, cursor: HIDDEN }), resolve));
    return [0, 1, 2, 3].map((y) => outer.buffer.active.getLine(y));
  };
  await new Promise((resolve) => outer.write(ENTER_VIEW, resolve));
  await show(['XXXXXX', 'XXXXXX', 'XXXXXX', 'XXXXXX']);
  for (const line of await show(['😀⚠️🇩🇪', '    👨‍👩‍👧‍👦', 'abcde日', '👍🏽❤️ab'])) {
    expect(line.getCell(6).getChars()).toBe('│');
    expect(line.translateToString(true)).toMatch(/^[^X]*│\s*$/);
  }
});

test('one typed character costs one byte', () => {
  const pane = new Xterm({ cols: 80, rows: 24 }, 0);
  const painter = new Painter();
  pane.parse('$ l');
  painter.paint({ grid: gridOf(pane), cursor: pane.cursor });
  pane.parse('s');
  expect(painter.paint({ grid: gridOf(pane), cursor: pane.cursor })).toBe('s');
});

test('rows that only moved are not sent again, though the sidebar beside them stays', () => {
  const size = { cols: 80, rows: 24 };
  const painter = new Painter();
  const showFrom = (first) => {
    const grid = sidebar(size);
    const lines = Array.from({ length: 20 }, (_, y) => String.fromCharCode(97 + first + y).repeat(60));
    grid.draw(renderBlock(lines.join('\n'), size), { x: 12, y: 2, cols: 68, rows: 20 });
    return painter
      .paint({ grid, cursor: HIDDEN })
      .match(/([a-z])\1{59}/g)
      .map((line) => line[0]);
  };
  expect(showFrom(1)).toHaveLength(20);
  expect(showFrom(3)).toEqual(['v', 'w']);
  expect(showFrom(0)).toEqual(['a', 'b', 'c']);
});
