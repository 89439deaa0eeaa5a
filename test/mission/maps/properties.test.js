import fc from 'fast-check';
import { expect, test } from 'vitest';
import { largeMap } from '../../../bench/loads/maps.js';
import { inDependencyOrder } from '../../../src/mission/maps/order.ts';
import { diagramOf } from '../../../src/mission/maps/render/diagram.ts';
import { draw } from '../../../src/mission/maps/render/drawing.ts';
import { BOX, layOut } from '../../../src/mission/maps/render/layout.ts';
import { readMap } from '../../../src/tasks/plans/read-map.ts';
import { seeded } from '../../support/arbitraries.js';
import { sampleMaps } from '../../support/maps.js';

/** A number of parts, and edges among them that may repeat, loop and form cycles. */
const graphs = (max) =>
  fc.integer({ min: 1, max }).chain((count) => {
    const id = fc.nat(count - 1).map((index) => `p${index}`);
    const kind = fc.constantFrom('depends', 'data', 'event');
    const edge = fc.record({ from: id, to: id, kind, label: fc.constantFrom('', 'uses') });
    return fc.tuple(fc.constant(count), fc.array(edge, { maxLength: 2 * count + 4, size: 'max' }));
  });

test('each part comes once, after all that it needs, except where that leads back to it', () => {
  const check = ([count, edges]) => {
    const ids = Array.from({ length: count }, (_, index) => `p${index}`);
    const needs = (id) => edges.filter((e) => e.from === id && e.to !== id && e.kind !== 'event').map(({ to }) => to);
    const steps = inDependencyOrder(ids, edges);
    const order = steps.map(({ id }) => id);
    expect(order.toSorted()).toEqual(ids.toSorted());
    for (const [index, { id, after, circular }] of steps.entries()) {
      expect(new Set([...after, ...circular])).toEqual(new Set(needs(id)));
      expect(order.slice(0, index)).toEqual(expect.arrayContaining(after));
      for (const other of circular) {
        const reached = new Set([other]);
        for (const each of reached) for (const next of needs(each)) reached.add(next);
        expect(reached).toContain(id);
      }
    }
  };
  fc.assert(fc.property(graphs(12), check), seeded(300));
});

test('a map with any one value replaced is read, and if it has no error it can be drawn', () => {
  const slotsOf = (holder) =>
    Object.entries(holder).flatMap(([key, value]) => [
      [holder, key],
      ...(typeof value === 'object' ? slotsOf(value) : []),
    ]);
  const check = (layer, index, value) => {
    const json = sampleMaps()[layer];
    const slots = slotsOf(json);
    const [holder, key] = slots[index % slots.length];
    holder[key] = value;
    const map = readMap(json, 'map.json');
    for (const { node, message } of map.findings) expect(node + message).toMatch(/^[^\x00-\x1f]+$/);
    if (map.findings.some(({ severity }) => severity === 'error')) return;
    expect(draw(diagramOf(map)).text.match(/<small>/g) ?? []).toHaveLength(map.parts.size);
  };
  const values = fc.oneof(fc.jsonValue(), fc.constantFrom('__proto__', 'constructor', '\x1b[2J\n', [], ''));
  fc.assert(fc.property(fc.constantFrom(...Object.keys(sampleMaps())), fc.nat(), values, check), seeded(1000));
});

test.each([6, 30, 120])('among up to %i parts, every box has a place that no other covers', (max) => {
  const check = ([count, edges]) => {
    const diagram = diagramOf(readMap({ ...largeMap(count), edges }, 'map.json'));
    const places = [...layOut(diagram).places.values()];
    expect(places).toHaveLength(count);
    const isApart = (a, b) => a === b || Math.abs(a.x - b.x) >= BOX.width || Math.abs(a.y - b.y) >= BOX.height;
    expect(places.every((a) => places.every((b) => isApart(a, b)))).toBe(true);
    expect(draw(diagram).text).not.toContain('NaN');
  };
  fc.assert(fc.property(graphs(max), check), seeded(1200 / max));
});
