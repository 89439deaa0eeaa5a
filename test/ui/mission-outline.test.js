import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outline } from '../../src/ui/scene/mission-outline.ts';
import { seeded } from '../support/arbitraries.js';

const show = (mission, room) =>
  outline(mission, room).rows.map(({ kind, item }) => (kind === 'item' ? item.text : item.artifact));

const mission = {
  lanes: [
    {
      text: 'A',
      tasks: [
        { text: 'A1', done: 't', artifact: 'unseen' },
        { text: 'A2', active: true, artifact: 'a.md' },
      ],
    },
    { text: 'B', tasks: [{ text: 'B1' }] },
    { text: 'C', done: 't', tasks: [{ text: 'C1', active: true, artifact: 'c.md' }] },
  ],
};

test('only branches with active items open, each artifact under its row', () => {
  expect(show(mission, 20)).toEqual(['A', 'A1', 'A2', 'a.md', 'B', 'C', 'C1', 'c.md']);
});

test('a short panel keeps active rows, then artifacts, then context', () => {
  expect([1, 2, 3, 5].map((room) => show(mission, room))).toEqual([
    ['A2'],
    ['A2', 'C1'],
    ['A2', 'a.md', 'C1'],
    ['A', 'A2', 'a.md', 'C1', 'c.md'],
  ]);
});

test('in any panel, active rows come first and no artifact stands alone', () => {
  const { items } = fc.letrec((tie) => ({
    items: fc.array(
      fc.record({
        active: fc.boolean(),
        artifact: fc.constantFrom('', 'f'),
        tasks: fc.oneof({ maxDepth: 3 }, fc.constant(undefined), tie('items')),
      }),
      { maxLength: 4 },
    ),
  }));
  const active = (list = []) => list.flatMap((item) => [...(item.active ? [item] : []), ...active(item.tasks)]);
  const property = fc.property(items, fc.nat(20), (tasks, room) => {
    const { rows } = outline({ tasks }, room);
    expect(rows.length).toBeLessThanOrEqual(room);
    const shown = rows
      .filter(({ kind, item }) => kind === 'item' && item.active)
      .map(({ item }) => active(tasks).indexOf(item));
    expect(shown).toEqual([...active(tasks).slice(0, room).keys()]);
    for (const [index, row] of rows.entries()) if (row.kind === 'artifact') expect(rows[index - 1].item).toBe(row.item);
  });
  fc.assert(property, seeded(300));
});
