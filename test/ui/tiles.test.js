import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tile } from '../../src/ui/scene/tiles.ts';
import { seeded } from '../support/arbitraries.js';

test('tiles and their dividers cover the area exactly, and include the focused member', () => {
  const area = fc.record({
    x: fc.nat(30),
    y: fc.constant(1),
    cols: fc.integer({ min: 30, max: 300 }),
    rows: fc.integer({ min: 6, max: 90 }),
  });
  const property = fc.property(fc.integer({ min: 1, max: 128 }), fc.nat(), area, (count, any, area) => {
    const { first, rects } = tile(count, any % count, area);
    expect(rects[(any % count) - first]).toBeDefined();
    expect(first + rects.length).toBeLessThanOrEqual(count);
    expect(rects.reduce((sum, { x, cols, rows }) => sum + (cols + Number(x > area.x)) * rows, 0)).toBe(
      area.cols * area.rows,
    );
    for (const { cols, rows } of rects)
      expect(cols >= Math.min(39, area.cols) && rows >= Math.min(10, area.rows)).toBe(true);
  });
  fc.assert(property, seeded(500));
});
