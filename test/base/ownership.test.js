import fc from 'fast-check';
import { expect, test } from 'vitest';
import { covers, overlap } from '../../src/base/glob.ts';
import { seeded } from '../support/arbitraries.js';

test.each([
  ['src', 'src/a.ts', true],
  ['src', 'src2/a.ts', false],
  ['src/*.ts', 'src/a*', true],
  ['src/*.ts', 'src/*.css', false],
  ['**/*.md', 'docs', true],
  ['**/*.md', 'src/a.ts', false],
  ['app/[id].tsx', 'app/i.tsx', false],
  ['app/[id].tsx', 'app/[id].tsx', true],
  ['src/{a,b}.ts', 'src/b.ts', true],
])('%s and %s overlap: %s', (a, b, expected) => {
  expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected]);
});

test('two claims that cover one file always overlap', () => {
  const join = (folders, file) =>
    fc
      .tuple(fc.array(fc.constantFrom(...folders), { maxLength: 2 }), fc.constantFrom(...file))
      .map((parts) => parts.flat().join('/'));
  const claim = join(['a', 'b', '*', '**'], ['a', 'x.ts', '*.ts', 'x*', '*', '**', '{x,y}.md']);
  const property = fc.property(
    claim,
    claim,
    join(['a', 'b'], ['x.ts', 'y.md', 'x.md']),
    (a, b, path) => !(covers(a, path) && covers(b, path)) || overlap(a, b),
  );
  fc.assert(property, seeded(5000));
});
